"""The few expression types that SymPy lacks, and rebuilding a tree without evaluating it.

Each new type is a matrix expression; a scalar is the only entry of a 1×1 one.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

ONE = sp.S.One
SCALAR = (ONE, ONE)


class Unsupported(ValueError):
    """The expression uses something that this part of the checker has no rule for."""


def size_of(node: sp.Basic) -> tuple[sp.Expr, sp.Expr]:
    """Rows and columns as SymPy reports them; a scalar is 1×1."""
    return tuple(map(sp.sympify, node.shape)) if node.is_Matrix else SCALAR


class Held(sp.Basic):
    """A wrapper that stops SymPy from rearranging its one argument."""


class Node(sp.MatrixExpr):
    @property
    def body(self) -> sp.Expr:
        return self.args[0]

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return size_of(self.body)

    def _entry(self, i: sp.Expr, j: sp.Expr, **hints: Any) -> sp.Expr:
        return MatrixElement(self, i, j)


class SumOfSquares(Node):
    """(body): the sum of its squared entries."""

    shape = SCALAR


class Named(Node):
    """(body, name, *arguments): means the body, and is printed as the name."""


class Bracketed(Named):
    """(body): printed in brackets that Python would have dropped."""


class Repeated(Node):
    """(body, index, first, last), both ends included."""

    @property
    def free_symbols(self) -> set[sp.Basic]:
        body, index, first, last = self.args
        return (body.free_symbols - {index}) | first.free_symbols | last.free_symbols


class Total(Repeated):
    """The sum of the body over the index."""


class Product(Repeated):
    """The product of the body over the index."""


class Expected(Node):
    """(body, noise, variance): the mean over a noise vector with covariance variance·I."""

    @property
    def free_symbols(self) -> set[sp.Basic]:
        body, noise, variance = self.args
        return (body.free_symbols - {noise}) | variance.free_symbols


class Differentiated(Node):
    """(body, variable, point): the variable's entries vary freely, then take the point's values."""

    @property
    def free_symbols(self) -> set[sp.Basic]:
        body, variable, point = self.args
        return (body.free_symbols - {variable}) | point.free_symbols


class Gradient(Differentiated):
    """Of a scalar; it has the shape of the variable."""

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return size_of(self.args[1])


class Jacobian(Differentiated):
    """Of a column or scalar by a column or scalar: one row for each entry of the body."""

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return size_of(self.body)[0], size_of(self.args[1])[0]


class Optimum(Node):
    """(body, variable, operator): an argmin or argmax. It can be shown and cited, not checked."""

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return size_of(self.args[1])


def is_leaf(node: sp.Basic) -> bool:
    constant = sp.Identity | sp.ZeroMatrix | sp.OneMatrix | sp.MatrixBase
    return not node.args or isinstance(node, sp.MatrixSymbol | sp.Indexed | constant)


def is_single_entry(node: sp.Basic) -> bool:
    """Whether this is only a 1×1 matrix read as a scalar."""
    return isinstance(node, MatrixElement) and size_of(node.parent) == SCALAR


def as_scalar(node: sp.Expr) -> sp.Expr:
    return MatrixElement(node, 0, 0) if node.is_Matrix and size_of(node) == SCALAR else node


def add(*terms: sp.Expr) -> sp.Expr:
    terms = tuple(map(as_scalar, terms))
    matrices = any(term.is_Matrix for term in terms)
    return sp.MatAdd(*terms) if matrices else sp.Add(*terms, evaluate=False)


def multiply(*factors: sp.Expr) -> sp.Expr:
    if any(factor.is_Matrix for factor in factors):
        return as_scalar(sp.MatMul(*factors))
    return sp.Mul(*factors, evaluate=False)


def rebuild(node: sp.Basic, args: Sequence[sp.Basic]) -> sp.Basic:
    """The same operation on other arguments, in the order given."""
    if tuple(args) == node.args:
        return node
    if isinstance(node, sp.Add | sp.Mul | sp.Pow | sp.Function | sp.Eq):
        return node.func(*args, evaluate=False)
    return node.func(*args)


def plain(expression: Any) -> sp.Expr:
    """The tree that is printed and checked: no wrappers, exact numbers, one kind of sum."""
    try:
        node = sp.sympify(expression, strict=True)
    except sp.SympifyError:
        raise ValueError(f"Expected a SymPy expression, not {expression!r}.") from None
    if isinstance(node, Held):
        return node.args[0]
    if isinstance(node, sp.MatrixBase):
        return node.applyfunc(lambda entry: plain(entry).doit())
    if isinstance(node, sp.Adjoint):  # matrices are real
        return sp.Transpose(plain(node.arg))
    if isinstance(node, sp.Float):
        return sp.Rational(str(node))
    if isinstance(node, sp.Sum | sp.Product):
        kind, body = Total if isinstance(node, sp.Sum) else Product, plain(node.function)
        for limits in node.limits:
            body = as_scalar(kind(body, *map(plain, limits)))
        return body
    if isinstance(node, sp.Derivative) and node.derivative_count == 1:
        variable = plain(node.variables[0])
        return as_scalar(Gradient(plain(node.expr), variable, variable))
    return node if is_leaf(node) else rebuild(node, [plain(arg) for arg in node.args])


def replace(node: sp.Basic, values: Mapping[sp.Basic, sp.Basic]) -> sp.Basic:
    """Put values in place of free symbols, keeping the order of everything else."""
    if node in values:
        return values[node]
    values = {symbol: values[symbol] for symbol in values if symbol in node.free_symbols}
    if not values or is_leaf(node):
        return node.xreplace(values)
    if not isinstance(node, Repeated | Differentiated):
        return rebuild(node, [replace(arg, values) for arg in node.args])
    body, bound, *rest = node.args
    inside = {symbol: values[symbol] for symbol in values if symbol != bound and body.has(symbol)}
    for symbol, value in inside.items():
        if bound in value.free_symbols:
            raise ValueError(
                f"{symbol} is defined through {bound}, which varies in a sum or derivative here. "
                f"Write {symbol} with named(...) if it varies too; if not, substitute afterwards."
            )
    return rebuild(node, [replace(body, inside), bound, *(replace(arg, values) for arg in rest)])
