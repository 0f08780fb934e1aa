"""Pyodide's script, less the work that it does for the ten thousand symbols that nobody uses.

Each edit names its place by the pinned release's own text, and fails on any other.
"""

import re
from collections import Counter

_EDITS = {
    # Give a symbol its address when a library imports it. The first to export it still wins.
    "var GOT={};": "var GOT={},UNBOUND={},OFFERS=[];",
    "rtn=GOT[symName]=new": "rtn=UNBOUND[symName]=GOT[symName]=new",
    "for(var symName in exports){if(isInternalSym(symName)){continue}": (
        "OFFERS.push(exports);for(var symName in UNBOUND){"
        "exports=OFFERS.find(offer=>symName in offer);"
        "if(!exports||isInternalSym(symName)){continue}"
    ),
    # Look only at the new symbols, and not at all of them again for each library.
    "Object.entries(GOT)){if(entry.value==-1){": (
        "Object.entries(UNBOUND)){if(entry.value!=-1){delete UNBOUND[symName]}else{"
    ),
    # Compile one adapter for each signature, and not for each function.
    "var module=new WebAssembly.Module(bytes);": (
        "var module=convertJsFunctionToWasm[sig]??=new WebAssembly.Module(bytes);"
    ),
    # Take a library that `worker.js` has compiled ahead.
    ":new WebAssembly.Module(binary)": ":Module.compiled[libName]??new WebAssembly.Module(binary)",
}
# Two fifths of the script give each export a variable, in a declaration and in this statement.
_EXPORT = re.compile(r'\b(\w+)=Module\["\1"\]=wasmExports\["\w+"\];')
_DECLARATION = re.compile(r"var _set_method_docstring,[^;]+;")


def trimmed(script: str, loader: str) -> str:
    """`loader` is the other script, which may use the exports too."""
    for old, new in _EDITS.items():
        before, after = script.split(old)
        script = before + new + after
    (declaration,) = _DECLARATION.findall(script)
    uses = Counter(re.findall(r"\w+", _EXPORT.sub("", script).replace(declaration, "") + loader))
    used = [name for name in declaration[4:-1].split(",") if uses[name]]
    script = script.replace(declaration, f"var {','.join(used)};")
    return _EXPORT.sub(lambda export: export[0] if uses[export[1]] else "", script)
