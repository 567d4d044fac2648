"""Rewrites a pytest function as a method of a TestCase."""

import ast
import re

from traceback_bot.issues.snippets import Source, names_used

_COMPARISONS: dict[type[ast.cmpop], str] = {
    ast.Eq: "assertEqual",
    ast.NotEq: "assertNotEqual",
    ast.Is: "assertIs",
    ast.IsNot: "assertIsNot",
    ast.In: "assertIn",
    ast.NotIn: "assertNotIn",
    ast.Lt: "assertLess",
    ast.LtE: "assertLessEqual",
    ast.Gt: "assertGreater",
    ast.GtE: "assertGreaterEqual",
}
_WIDTH = 84  # a line of 88, less the class's indent


def as_method(function: str) -> str | None:
    """None if the function needs something that only pytest gives, such as a fixture."""
    (node,) = ast.parse(function).body
    if not isinstance(node, ast.FunctionDef) or node.decorator_list or node.args.args:
        return None
    if "self" in names_used(node):
        return None
    source = Source(function)
    rows = list(source.lines)
    asserts = [part for part in ast.walk(node) if isinstance(part, ast.Assert)]
    for part in sorted(asserts, key=lambda part: -part.lineno):
        margin = rows[part.lineno - 1][: part.col_offset]
        last = part.end_lineno or part.lineno
        after = rows[last - 1].encode()[part.end_col_offset :].decode()
        if margin.strip() or after.strip()[:1] not in ("", "#"):
            return None
        rows[part.lineno - 1 : last] = [margin + _call(part, source, margin) + after]
    method = "\n".join(rows).replace(f"def {node.name}()", f"def {node.name}(self)", 1)
    method = re.sub(r"(?m)^( +with )pytest\.raises(\([\w.]+\):)", r"\1self.assertRaises\2", method)
    method = re.sub(r"(?m)^( +)pytest\.fail\(", r"\1self.fail(", method)
    return None if "pytest" in names_used(ast.parse(method)) else method


def _call(node: ast.Assert, source: Source, margin: str) -> str:
    match node.test:
        case ast.Compare(left=left, ops=[ast.Is()], comparators=[ast.Constant(value=None)]):
            method, operands = "assertIsNone", [left]
        case ast.Compare(left=left, ops=[op], comparators=[right]):
            method, operands = _COMPARISONS[type(op)], [left, right]
        case ast.UnaryOp(op=ast.Not(), operand=inner):
            method, operands = "assertFalse", [inner]
        case other:
            method, operands = "assertTrue", [other]
    arguments = [source.of(part) for part in (*operands, node.msg) if part]
    line = f"self.{method}({', '.join(arguments)})"
    if len(margin + line) <= _WIDTH:
        return line
    return f"self.{method}(\n" + "".join(f"{margin}    {a},\n" for a in arguments) + f"{margin})"
