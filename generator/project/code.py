"""What a Python file defines and imports, learned without running it."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from generator.faults import Place, error
from generator.hashes import syntax_tree


class Import(NamedTuple):
    module: str  # with its leading dots
    names: tuple[str, ...]  # of `from module import names`
    line: int
    optional: bool  # under `try` or `if TYPE_CHECKING`


@dataclass(frozen=True)
class Statement:
    """One at the top level."""

    lines: range  # from 0
    defines: tuple[str, ...]
    uses: tuple[str, ...]
    is_function: bool
    is_inert: bool  # a function with no decorator, which matters only to those that name it


@dataclass(frozen=True)
class Definition:
    place: Place
    parameters: tuple[str, ...]
    required: tuple[str, ...]  # those with no default
    controls: tuple[str, ...] | None  # the keywords of `@widget(…)`, if it has one
    catch_all: tuple[str, ...]  # "*" and "**", where it has such parameters
    returns: tuple[str, ...] | None  # the keys of its result, if every `return` spells them out
    asks: tuple[tuple[str, str, int], ...]  # a parameter, a key that it reads of that, and the line


@dataclass(frozen=True)
class Module:
    file: str
    text: str
    statements: tuple[Statement, ...]
    functions: dict[str, Definition]
    imports: tuple[Import, ...]
    strings: tuple[str, ...]

    @property
    def public(self) -> dict[str, Definition]:
        return {name: found for name, found in self.functions.items() if name[0] != "_"}

    def source(self, name: str) -> str:
        """One definition."""
        return self._join(s for s in self.statements if name in s.defines)

    def with_helpers(self, name: str) -> str:
        """A definition, after the constants and functions of this file that it uses."""
        return self._join(self._reach([s for s in self.statements if name in s.defines]))

    def only(self, name: str) -> str:
        """The file without the functions that `name` cannot reach, line for line."""
        roots = [s for s in self.statements if name in s.defines or not s.is_inert]
        kept = {number for statement in self._reach(roots) for number in statement.lines}
        lines = [line if n in kept else "" for n, line in enumerate(self.text.split("\n"))]
        return "\n".join(lines)

    def _reach(self, found: list[Statement]) -> list[Statement]:
        for statement in found:
            used = set(statement.uses)
            found += [s for s in self.statements if used.intersection(s.defines) and s not in found]
        return sorted(found, key=lambda statement: statement.lines.start)

    def _join(self, statements: Iterable[Statement]) -> str:
        lines = self.text.split("\n")
        blocks = []
        for statement in statements:
            if statement.is_function:
                blocks.append("")
            blocks += lines[statement.lines.start : statement.lines.stop]
        return "\n".join(blocks).strip("\n")


def parse_module(file: str, text: str) -> Module:
    try:
        tree = syntax_tree(text)
    except SyntaxError as failure:
        raise error(Place(file, failure.lineno or 1), f"SyntaxError: {failure.msg}") from None
    except (RecursionError, MemoryError):
        raise error(Place(file), "nested too deeply for Python to read") from None
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    constants = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return Module(
        file,
        text,
        tuple(map(_statement, tree.body)),
        {node.name: _definition(file, node) for node in functions},
        tuple(_imports(tree, optional=False)),
        tuple(dict.fromkeys(value for value in constants if isinstance(value, str))),
    )


def first_line(node: ast.stmt) -> int:
    """That of its first decorator, if it has one."""
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def _statement(node: ast.stmt) -> Statement:
    names = [child for child in ast.walk(node) if isinstance(child, ast.Name)]
    start = first_line(node)
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        defines = [node.name]
    else:
        targets = [*getattr(node, "targets", []), getattr(node, "target", ast.Pass())]
        defines = [n.id for t in targets for n in ast.walk(t) if isinstance(n, ast.Name)]
    uses = tuple(sorted({name.id for name in names}))
    lines = range(start - 1, node.end_lineno or start)
    is_function = isinstance(node, ast.FunctionDef)
    is_inert = is_function and start == node.lineno
    return Statement(lines, tuple(defines), uses, is_function, is_inert)


def _definition(file: str, node: ast.FunctionDef) -> Definition:
    positional, named = node.args.args, node.args.kwonlyargs
    required = positional[: len(positional) - len(node.args.defaults)]
    required += [p for p, default in zip(named, node.args.kw_defaults, strict=True) if not default]
    controls = None
    for decorator in node.decorator_list:
        if isinstance(decorator, ast.Call) and ast.unparse(decorator.func).endswith("widget"):
            controls = tuple(keyword.arg or "**" for keyword in decorator.keywords)
    return Definition(
        Place(file, node.lineno),
        tuple(parameter.arg for parameter in positional + named),
        tuple(parameter.arg for parameter in required),
        controls,
        tuple(stars for stars, p in (("*", node.args.vararg), ("**", node.args.kwarg)) if p),
        _returns(node),
        tuple(_asks(node)),
    )


def _returns(function: ast.FunctionDef) -> tuple[str, ...] | None:
    values = [node.value for node in ast.walk(function) if isinstance(node, ast.Return)]
    keys = [key for value in values for key in getattr(value, "keys", [None])]
    if function.decorator_list or not all(isinstance(key, ast.Constant) for key in keys):
        return None
    return tuple(str(key.value) for key in keys)


def _asks(function: ast.FunctionDef) -> Iterator[tuple[str, str, int]]:
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    rebound = {n.id for n in nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)}
    rebound |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name(name), key, ast.Load()) if name not in rebound:
                yield name, key, node.lineno
            case ast.Subscript(ast.Name(name), ast.Constant(str(key)), ast.Load()):
                if name not in rebound:
                    yield name, key, node.lineno


def _imports(node: ast.AST, optional: bool) -> Iterator[Import]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from (Import(alias.name, (), child.lineno, optional) for alias in child.names)
        elif isinstance(child, ast.ImportFrom):
            names = tuple(alias.name for alias in child.names)
            yield Import("." * child.level + (child.module or ""), names, child.lineno, optional)
        elif not isinstance(child, ast.expr):
            typing = isinstance(child, ast.If) and "TYPE_CHECKING" in ast.unparse(child.test)
            yield from _imports(child, optional or typing or isinstance(child, ast.Try))
