"""Cuts an article's modules down to what its shown widgets can reach. Only that is published."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from generator.hashes import syntax_tree
from generator.project.code import first_line

Chain = tuple[str, ...]  # a.b.c
EVERYTHING: Chain = ("*",)
_BY_NAME = {"globals", "vars", "eval", "exec"}  # with these, code can reach anything in its file


@dataclass
class _Module:
    package: Chain
    lines: list[str]
    body: list[ast.stmt]
    wanted: set[Chain] = field(default_factory=set)  # the names that kept code uses here
    kept: list[ast.stmt] = field(default_factory=list)


def cut(files: dict[str, str], widgets: Iterable[str]) -> dict[str, str]:
    """`files` are texts by their path from the article's folder. Lines keep their numbers."""
    modules = {}
    for file, text in files.items():
        package = tuple(file.split("/")[:-1])
        modules[_dotted(file)] = _Module(package, text.split("\n"), syntax_tree(text).body)
    loaded: set[Chain] = set()

    def want(chain: Chain, is_used: bool = True) -> None:
        homes = [chain[:n] for n in range(1, len(chain) + 1) if chain[:n] in modules]
        loaded.update(homes)
        if homes and is_used:
            modules[homes[-1]].wanted.add(chain[len(homes[-1]) :] or EVERYTHING)

    for name in widgets:
        want(("widgets", name))

    def progress() -> int:
        return len(loaded) + sum(len(module.wanted) for module in modules.values())

    before = 0
    while before < progress():
        before = progress()
        for module in [modules[name] for name in loaded]:
            _keep_wanted(module, modules)
            for chain, is_used in list(_imported(module)):
                want(chain, is_used)
    shipped = [file for file in files if _dotted(file) in loaded]
    return {file: _text(modules[_dotted(file)], modules) for file in shipped}


def _dotted(file: str) -> Chain:
    return tuple(file.removesuffix(".py").removesuffix("/__init__").split("/"))


def _chains(node: ast.AST) -> Iterator[Chain]:
    """The dotted names in it."""
    attributes: Chain = ()
    while isinstance(node, ast.Attribute):
        attributes, node = (node.attr, *attributes), node.value
    if isinstance(node, ast.Name):
        yield EVERYTHING if node.id in _BY_NAME else (node.id, *attributes)
    for child in ast.iter_child_nodes(node):
        yield from _chains(child)


def _defines(node: ast.stmt) -> list[str]:
    """The names of a statement that does nothing else. Any other statement always runs."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [node.name]
    if not isinstance(node, ast.Assign | ast.AnnAssign):
        return []
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    parts = [part for target in targets for part in ast.walk(target)]
    is_plain = not any(isinstance(part, ast.Attribute | ast.Subscript) for part in parts)
    return [part.id for part in parts if isinstance(part, ast.Name) and is_plain]


def _acts_on(node: ast.stmt) -> set[str]:
    """What a definition may change: a base class, or a generator that it draws from."""
    if isinstance(node, ast.Assign | ast.AnnAssign):
        called = [c for n in ast.walk(node) if isinstance(n, ast.Call) for c in _chains(n.func)]
        return {"random" if "random" in chain else chain[0] for chain in called if chain[1:]}
    return _heads(getattr(node, "bases", []))


def _heads(parts: list[ast.expr]) -> set[str]:
    """`a` for each base class or decorator such as `a.b` or `a.b(c)`."""
    called = [part.func if isinstance(part, ast.Call) else part for part in parts]
    return {chain[0] for part in called for chain in _chains(part)}


def _is_ours(node: ast.stmt, module: _Module, modules: dict[Chain, _Module]) -> bool:
    """Whether it imports names from one of the article's modules."""
    source = _source(node, module.package) if isinstance(node, ast.ImportFrom) else None
    return source is not None and any(name[:1] == source[:1] for name in modules)


def _keep_wanted(module: _Module, modules: dict[Chain, _Module]) -> None:
    local = {name for node in module.body for name in _defines(node)}
    names = {chain[0] for chain in module.wanted}
    changeable = (names & local) | {"random"}
    imports = [node for node in module.body if _is_ours(node, module, modules)]
    local |= {a.asname or a.name for node in imports for a in getattr(node, "names", ())}
    local |= {name[0] for name in modules}

    def is_needed(node: ast.stmt) -> bool:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'":
            return False
        defined = _defines(node)
        if "*" in names or not defined or names.intersection(defined):
            return True
        may_join_a_registry = local & _heads(getattr(node, "decorator_list", []))
        return bool(changeable & _acts_on(node) or may_join_a_registry)

    module.kept = [node for node in module.body if is_needed(node)]
    module.wanted.update(chain for node in module.kept for chain in _chains(node))


def _source(node: ast.ImportFrom, package: Chain) -> Chain:
    above = package[: len(package) - node.level + 1] if node.level else ()
    return (*above, *filter(None, (node.module or "").split(".")))


def _imported(module: _Module) -> Iterator[tuple[Chain, bool]]:
    """What it asks of other modules, and whether that is used or only loaded."""

    def uses(bound: str, target: Chain) -> Iterator[tuple[Chain, bool]]:
        for chain in module.wanted:
            if chain[0] in (bound, "*"):
                yield (*target, *chain[1:]), True

    for statement in module.kept:
        for node in ast.walk(statement):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    path = tuple(alias.name.split("."))
                    yield path, False
                    yield from uses(alias.asname or path[0], path if alias.asname else path[:1])
            elif isinstance(node, ast.ImportFrom):
                source = _source(node, module.package)
                for alias in node.names:
                    bound, target = alias.asname or alias.name, (*source, alias.name)
                    if alias.name == "*":
                        yield source, False
                        yield from (((*source, *chain), True) for chain in module.wanted)
                    elif node is statement:  # `_text` drops the names that nothing uses
                        yield from uses(bound, target)
                    else:
                        yield from [*uses(bound, target)] or [(target, True)]


def _text(module: _Module, modules: dict[Chain, _Module]) -> str:
    lines, names = [""] * len(module.lines), {"*", *(chain[0] for chain in module.wanted)}
    for node in module.kept:
        start = first_line(node) - 1
        is_ours = _is_ours(node, module, modules)
        if isinstance(node, ast.ImportFrom) and is_ours and EVERYTHING not in module.wanted:
            used = [alias for alias in node.names if (alias.asname or alias.name) in names]
            if used:
                lines[start] = ast.unparse(ast.ImportFrom(node.module, used, node.level))
        else:
            lines[start : node.end_lineno] = module.lines[start : node.end_lineno]
    return "\n".join(lines).rstrip()
