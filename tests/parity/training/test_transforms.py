"""func, autograd.functional and pytrees: each expression gives in both libraries the same tree of
values, which require grad alike and pass the same gradient to a weight from outside."""

import collections
import importlib

import numpy as np
import pytest
import torch

import c10lite

pytestmark = pytest.mark.filterwarnings("ignore:.*torch.jit.script:DeprecationWarning")

PRELUDE = """
func, AF, pytree = torch.func, torch.autograd.functional, torch.utils._pytree
grad, vjp, jvp, vmap = func.grad, func.vjp, func.jvp, torch.vmap
jacrev, jacfwd, hessian = func.jacrev, func.jacfwd, func.hessian
values = lambda *shape: torch.arange(1.0, 1 + torch.Size(shape).numel()).double().sin().view(shape)
x, v, s, m, batch = values(3), values(3).cos(), values(), values(2, 3), values(4, 3)
w = values(3).exp().requires_grad_()
one = torch.ones_like(s)
cube = lambda x: (x**3).sum()
mixed = lambda a, b: (a.sin() * b**2).sum()
wide = lambda a: (m @ a**3).tanh()
both = lambda a, b: (a * b.exp(), (a * a * b).sum())
weighted = lambda a: (a.sin() * w).sum()
derivative = lambda f: lambda at: jvp(f, (at,), (torch.ones_like(at),))[1]
# In forward mode PyTorch gives lists, and a Hessian has a history that nobody asked for.
plain = lambda rows: [[block.detach() for block in row] for row in rows]
no_grad = lambda f: torch.no_grad()(f)

net = torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.Tanh(), torch.nn.Linear(2, 1)).double()
state = {name: values(*p.shape) for name, p in net.named_parameters()}
net.load_state_dict(state)
loss = lambda state, a: func.functional_call(net, state, a).square().sum()

class Square(torch.autograd.Function):
    generate_vmap_rule = True
    forward = staticmethod(lambda a: a * a)
    backward = staticmethod(lambda ctx, g: 2 * g * ctx.saved_tensors[0])
    jvp = staticmethod(lambda ctx, t: 2 * t * ctx.saved_tensors[0])

    @staticmethod
    def setup_context(ctx, inputs, output):
        ctx.save_for_backward(*inputs)
        ctx.save_for_forward(*inputs)

def in_dual_level(f):
    with torch.autograd.forward_ad.dual_level():
        dual = torch.autograd.forward_ad.make_dual(x, v)
        return tuple(torch.autograd.forward_ad.unpack_dual(f(dual)))

Point = collections.namedtuple("Point", "x y")
tree = [1, {"b": (2, None), "a": []}, Point(3, 4), collections.OrderedDict(k=5),
        collections.defaultdict(list, k=6), collections.deque([7], 3), torch.Size([8])]
"""

TRANSFORMS = """
grad(cube)(x)
grad(cube)(w)
grad(weighted)(x)
grad(weighted)(w)
grad(lambda a: (a + w).sum())(x)
grad(lambda a: w.sum())(x)
grad(lambda a: x.sum())(x)
grad(mixed, (1, 0))(x, x)
grad(mixed, (0, 1))(w, w)
grad(mixed, -1)(x, b=v)
grad(lambda t: mixed(t["a"], t["b"][0]))({"a": x, "b": [w], "c": v})
grad(lambda a: (cube(a), {"own": a * 2, "outer": a * w}), has_aux=True)(x)
func.grad_and_value(cube)(x)
func.grad_and_value(lambda a: (weighted(a), a.exp()), has_aux=True)(x)
grad(lambda a: (a * a.detach() * no_grad(torch.exp)(a)).sum())(x)
grad(lambda a: a.clone().mul_(w).sin_().sum())(x)
grad(lambda a: (a * torch.tensor(1j)).exp().abs().sum())(x + 1j * v)
grad(grad(torch.sin))(s)
grad(grad(grad(torch.sin)))(s)
grad(grad(lambda a: (a**3 * w).sum()))(s)
grad(lambda a: a * grad(lambda b: a + b)(a))(s)
grad(lambda a: a * grad(lambda b: a * b * b)(a))(s)
grad(lambda a: a * no_grad(grad(torch.sin))(a))(s)
no_grad(grad(weighted))(w)
no_grad(grad(grad(torch.sin)))(s)
no_grad(func.grad_and_value(weighted))(x)
grad(loss)(state, x)
grad(lambda a: net(a).sum())(x)
grad(lambda a: Square.apply(a).sum())(w)
in_dual_level(grad(cube))
vjp(wide, x)[0]
vjp(wide, x)[1](x[:2])
vjp(wide, x)[1](w[:2])
vjp(wide, w)[1](x[:2])
no_grad(vjp(wide, w)[1])(x[:2])
vjp(both, x, w)[1]((v, s))
vjp(lambda a: ({"k": a.exp()}, a), x, has_aux=True)[::2]
grad(lambda u: vjp(wide, x)[1](u)[0].square().sum())(x[:2])
(lambda pull: grad(lambda u: pull(u)[0].square().sum())(x[:2]))(vjp(wide, x)[1])
jvp(wide, (x,), (v,))
jvp(wide, (w,), (v,))
jvp(wide, (x,), (w,))
jvp(both, (x, x), (v, x))
jvp(weighted, (x,), (v,))
jvp(lambda a: (a, x, a > 0), (x,), (v,))[0]
jvp(lambda a: x * 2, (x,), (v,))
jvp(lambda t: (t["a"].exp(), [t["a"]]), ({"a": x},), ({"a": v},), has_aux=True)
jvp(no_grad(wide), (x,), (v,))
no_grad(jvp)(weighted, (x,), (v,))
jvp(Square.apply, (x,), (v,))
jvp(grad(cube), (x,), (v,))
jvp(grad(cube), (x,), (w,))
jvp(grad(weighted), (x,), (v,))
no_grad(jvp)(grad(weighted), (x,), (v,))
grad(lambda u: jvp(grad(cube), (x,), (u * u,))[1].sum())(v)
grad(derivative(torch.sin))(s)
derivative(derivative(torch.sin))(s)
derivative(derivative(derivative(weighted)))(s)
no_grad(derivative(derivative(derivative(weighted))))(s)
derivative(lambda a: a * derivative(lambda b: a + b)(one))(s)
derivative(lambda a: a * derivative(lambda b: a * b * b)(a))(s)
derivative(lambda a: jvp(torch.sin, (a,), (a * a,))[1])(s)
derivative(lambda a: jvp(lambda b: a.exp(), (s,), (one,)))(s)
derivative(grad(derivative(grad(torch.tanh))))(s)
jacrev(wide)(x)
jacrev(wide, chunk_size=1)(w)
jacrev(both, (0, 1))(x, v)
jacrev(lambda a: (a.exp(), a), has_aux=True)(m)
jacrev(lambda a: {"k": a * w})(s)
jacrev(lambda a: (a.exp(), x))(s)
jacrev(loss)(state, x)
jacrev(jacrev(wide))(x)
jacfwd(wide)(x)
jacfwd(wide)(w)
jacfwd(both, (0, 1))(x, v)
jacfwd(lambda a: (a.exp(), a), has_aux=True)(m)
jacfwd(loss)(state, x)
jacfwd(jacfwd(wide))(x)
jacfwd(jacfwd(weighted))(x)
jacfwd(jacrev(wide))(x)
jacrev(jacfwd(wide))(x)
jacfwd(jacfwd(jacfwd(wide)))(x)
jacfwd(torch.sum)(x[:0])
hessian(cube)(x)
hessian(weighted)(x)
hessian(mixed, (0, 1))(x, v)
no_grad(hessian(weighted))(x)
vmap(wide)(batch)
vmap(mixed, (0, None))(batch, w)
vmap(mixed, (1, -1))(batch, batch)
vmap(mixed)(batch, b=v)
vmap(both, out_dims=(1, 0), chunk_size=3)(batch, batch)
vmap(wide, out_dims=(-1,))(batch)
vmap(lambda t, n: {"k": t["a"] * t["b"][0] * n}, ({"a": 0, "b": None}, None))({"a": m, "b": [w]}, 2)
vmap(lambda a: (a, w), out_dims=(0, None))(batch)
vmap(lambda a: w)(batch)
vmap(vmap(torch.dot, (None, 0)), (0, None))(batch, m)
vmap(torch.sin, out_dims=1)(batch[:0])
vmap(grad(cube))(batch)
vmap(grad(weighted))(batch)
vmap(grad(loss), (None, 0))(state, batch)
vmap(jacrev(wide))(batch)
vmap(jacfwd(wide))(batch)
vmap(hessian(cube))(batch)
grad(lambda b: vmap(grad(cube))(b).sum())(batch)
jvp(vmap(wide), (batch,), (batch.cos(),))
vmap(net)(batch)
vmap(loss, (0, None))(func.stack_module_state([net, net])[0], x)
func.stack_module_state([torch.nn.BatchNorm1d(2)] * 3)
torch.autograd.grad(wide(w), w, m[:, :2], is_grads_batched=True)
torch.autograd.grad(wide(w), w, m[:, :2], create_graph=True, is_grads_batched=True)
AF.vjp(cube, x)
AF.jvp(wide, w, v)
AF.vjp(lambda a, b: a * 2, (x, v), v)
AF.jvp(lambda a: (a * 2, x), x, v)
AF.vhp(lambda a, b: a.sum(), (x, v), (v, v))
AF.hvp(lambda a, b: a.sum(), (x, v), (v, v))
AF.jacobian(lambda a, b: (a * 2, x), (x, v))
AF.jacobian(both, (x, v), vectorize=True)
plain(AF.jacobian(both, (x, v), vectorize=True, strategy="forward-mode"))
plain(AF.hessian(mixed, (x, v), vectorize=True, outer_jacobian_strategy="forward-mode"))
AF.hessian(lambda a: a.sum(), x)
no_grad(AF.hessian)(cube, w)
pytree.tree_leaves(tree)
repr(pytree.tree_structure(tree[:2] + tree[3:]))
[pytree.keystr(path) for path, _ in pytree.tree_flatten_with_path(tree)[0]]
pytree.tree_map(lambda a, b: [a, b], {"p": 1, "q": 2}, {"q": [3], "p": 4})
pytree.tree_map_with_path(lambda path, a: repr(path), tree[:-1])
pytree.tree_map_only(int, lambda a: -a, tree)
pytree.tree_leaves(tree, is_leaf=lambda node: isinstance(node, dict))
pytree.treespec_dumps(pytree.tree_structure([*tree[:2], tree[3], tree[5]]))
"""
WITH_OPTIONS = [
    f"AF.{call}, create_graph={create_graph}, strict={strict})"
    for call in (
        "vjp(both, (x, w), (v, s)",
        "jvp(both, (w, w), (v, x)",
        "vhp(mixed, (x, w), (v, x)",
        "hvp(mixed, (x, w), (w, x)",
        "jacobian(both, (x, w)",
        "jacobian(wide, x",
        "hessian(mixed, (w, v)",
        "hessian(weighted, x",
    )
    for create_graph in (False, True)
    for strict in (False, True)
]

REFUSED = """
grad(wide)(x)
grad(cube)(1.0)
grad(cube)(x.long())
grad(cube, 1)(x)
grad(mixed, (0, -2))(x, x)
grad(cube, has_aux=True)(x)
vjp(wide, x)[1](x)
vjp(both, x, x)[1](x)
vjp(lambda a: a.long(), x)
vjp(lambda a: None, x)
jvp(wide, x, v)
jvp(wide, (x,), (m,))
jvp(lambda a: x * 2, (x,), (v,), strict=True)
jacrev(wide, chunk_size=0)
jacrev(torch.sin)(x * 1j)
jacfwd(torch.sin)(x * 1j)
jacfwd(torch.rand_like)(x)
vmap(wide)(1)
vmap(wide)(s)
vmap(wide, None)(x)
vmap(mixed)(batch, m)
vmap(mixed, (0,))(batch, batch)
vmap(lambda a: 1)(batch)
vmap(wide, out_dims=None)(batch)
vmap(wide, out_dims=(0, 0))(batch)
vmap(wide, out_dims=2)(batch)
vmap(wide, randomness="some")
vmap(torch.rand_like)(batch)
AF.vjp(wide, x)
AF.vjp(wide, [x], x)
AF.jvp(wide, x, m)
AF.hessian(wide, x)
AF.vjp(lambda a, b: a * 2, (x, v), v, strict=True)
AF.jvp(lambda a: (a * 2, x), x, v, strict=True)
AF.jacobian(lambda a: a * 2, x, create_graph=True, strict=True)
AF.hessian(lambda a: a.sum(), x, strict=True)
AF.jacobian(wide, x, strict=True, vectorize=True)
AF.jacobian(wide, x, strategy="forward-mode")
pytree.tree_map(max, [1], (1,))
pytree.tree_map(max, {"a": 1}, {"b": 1})
pytree.tree_unflatten([1, 2], pytree.tree_structure([1]))
pytree.register_pytree_node(list, list, list)
"""


@pytest.fixture(scope="module")
def namespaces():
    found = [{"torch": library, "collections": collections} for library in (c10lite, torch)]
    for names in found:
        importlib.import_module(f"{names['torch'].__name__}.utils._pytree")
        exec(PRELUDE, names)
    return found


def outcome(expression, names):
    """The structure, and for each tensor what can be seen of it."""
    library = names["torch"]
    leaves, spec = names["pytree"].tree_flatten(eval(expression, names))
    seen = [repr(spec)]
    for leaf in leaves:
        if not isinstance(leaf, library.Tensor):
            seen.append(repr(leaf))
            continue
        seen += [(tuple(leaf.shape), leaf.requires_grad), leaf.detach().numpy()]
        if leaf.requires_grad:
            options = {"retain_graph": True, "materialize_grads": True}
            seen.append(library.autograd.grad(leaf.sin().sum(), names["w"], **options)[0].numpy())
    return seen


def assert_alike(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        if isinstance(theirs, np.ndarray):
            np.testing.assert_allclose(ours, theirs, rtol=1e-10, atol=1e-12, strict=True)
        else:
            assert ours == theirs


@pytest.mark.parametrize("expression", [*TRANSFORMS.strip().splitlines(), *WITH_OPTIONS])
def test_both_give_the_same(expression, namespaces):
    assert_alike(*(outcome(expression, names) for names in namespaces))


def test_linearize_is_jvp(namespaces):
    """PyTorch's own takes seconds, since it traces."""
    ours = "(lambda result, push: (result, push(v, x)))(*func.linearize(both, x, w))"
    theirs = "jvp(both, (x, w), (v, x))"
    assert_alike(outcome(ours, namespaces[0]), outcome(theirs, namespaces[1]))


@pytest.mark.parametrize("expression", REFUSED.strip().splitlines())
def test_both_refuse(expression, namespaces):
    with pytest.raises((RuntimeError, ValueError, TypeError, IndexError)) as theirs:
        eval(expression, namespaces[1])
    with pytest.raises(theirs.type):
        eval(expression, namespaces[0])
