import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import c10lite as torch
import c10lite.nn.functional as F
from support import run_python


def seeded(seed=42):
    return torch.Generator().manual_seed(seed)


def numbers(generator=None):
    return torch.rand(4, generator=generator).tolist()


def test_what_a_seed_gives_never_changes():
    torch.manual_seed(2024)
    weights = torch.tensor([1.0, 2, 3, 4, 5])
    assert torch.rand(2).tolist() == [0.6036898493766785, 0.26856327056884766]
    assert torch.rand(2, dtype=torch.float64).tolist() == [0.6314867267612269, 0.1811285792963726]
    assert torch.randn(20)[::16].tolist() == [-0.8656365275382996, -0.02117205411195755]
    assert torch.empty(2, dtype=torch.bfloat16).uniform_(-3, 5).tolist() == [2.90625, -1.1015625]
    assert torch.randint(1000, (4,)).tolist() == [684, 534, 968, 516]
    assert torch.randint(-(2**62), 2**63 - 1, (64,)).sum().item() == -6334137343618524611
    assert torch.randperm(6).tolist() == [4, 2, 5, 0, 1, 3]
    assert torch.bernoulli(weights / 6).tolist() == [0.0, 0.0, 0.0, 0.0, 1.0]
    assert torch.multinomial(weights, 5).tolist() == [4, 3, 2, 1, 0]
    assert torch.multinomial(weights, 6, True).tolist() == [3, 2, 4, 3, 4, 4]
    assert F.dropout(weights).tolist() == [0.0, 0.0, 6.0, 0.0, 0.0]
    assert torch.randn(2, dtype=torch.float64).tolist() == pytest.approx(
        [0.20109685024606186, 0.44960211687273144], rel=1e-14
    )


def test_seeds():
    assert torch.manual_seed(42) is torch.default_generator
    assert numbers() == numbers(seeded()) != numbers(seeded(43))
    assert numbers(seeded(42 + 2**32)) != numbers(seeded())
    assert numbers(torch.Generator()) == numbers(torch.Generator(torch.device("cpu")))
    assert (torch.initial_seed(), seeded(-1).initial_seed()) == (42, 2**64 - 1)
    assert torch.seed() == torch.random.initial_seed() != torch.seed()
    assert seeded().device == torch.device("cpu")
    with pytest.raises(ValueError, match="64 bits"):
        seeded(2**64)
    with pytest.raises(TypeError, match="float"):
        seeded(1.5)
    with pytest.raises(RuntimeError, match="'meta'"):
        torch.Generator("meta")


def test_without_a_seed_each_process_differs():
    code = "import c10lite; print(c10lite.rand(4).tolist())"
    assert run_python(code).stdout != run_python(code).stdout


@pytest.mark.parametrize(
    "duplicate",
    [
        copy.copy,
        copy.deepcopy,
        torch.Generator.clone_state,
        lambda generator: pickle.loads(pickle.dumps(generator)),
        lambda generator: torch.Generator().set_state(generator.get_state()),
        lambda generator: seeded().set_state(torch.stack([generator.get_state()] * 2, 1)[:, 0]),
    ],
)
def test_a_copy_goes_on_alike_but_apart(duplicate):
    for original in (seeded(), torch.manual_seed(3)):
        numbers(original)
        other = duplicate(original)
        assert other != original
        assert [numbers(other), numbers(other)] == [numbers(original), numbers(original)]


def test_the_default_state_can_be_put_back():
    saved = torch.get_rng_state()
    assert saved.dtype == torch.uint8
    with torch.random.fork_rng(devices=[]):
        first = numbers()
    with torch.random.fork_rng(enabled=False):
        assert numbers() == first
    assert numbers() != first
    torch.set_rng_state(saved)
    assert numbers() == first


def test_foreign_and_damaged_states_are_refused():
    generator = seeded()
    damaged = generator.get_state()
    damaged[20] += 1
    for state, error, text in [
        (damaged, RuntimeError, "damaged"),
        (torch.zeros_like(damaged), RuntimeError, "format tag"),
        (torch.zeros(5056, dtype=torch.uint8), RuntimeError, "PyTorch"),
        (damaged.long(), TypeError, "uint8"),
        (damaged.to("meta"), TypeError, "CPU"),
        (b"state", TypeError, "not bytes"),
    ]:
        with pytest.raises(error, match=text):
            generator.set_state(state)
    assert numbers(generator) == numbers(seeded())


def test_threads_on_one_generator_get_each_draw_once():
    shared, alone = seeded(), seeded()
    with ThreadPoolExecutor(8) as pool:
        drawn = list(pool.map(numbers, [shared] * 800))
    assert sorted(drawn) == sorted(numbers(alone) for _ in range(800))


def test_a_generator_as_a_boxed_argument():
    class Note(torch.DispatchMode):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            self.generator = kwargs.get("generator")
            return func(*args, **kwargs)

    expected, generator = numbers(seeded()), seeded()
    assert torch.ops.aten.rand([4], generator=seeded()).tolist() == expected
    assert torch.ops.aten.rand([4], generator=torch.manual_seed(42)).tolist() == expected
    with Note() as note:
        assert numbers(generator) == expected
        assert {note.generator} == {generator}
        numbers()
        assert note.generator is None
    for rand in (torch.rand, torch.ops.aten.rand):
        with pytest.raises(TypeError, match="'generator' must be a Generator, not int"):
            rand([4], generator=42)


def test_a_generator_in_a_schema_defined_at_run_time():
    kept = []

    def jitter(x, generator):
        kept.append(generator)
        return x + torch.rand_like(x, generator=generator)

    with torch.library.Library("rng_test", "DEF") as library:
        library.define("jitter(Tensor x, Generator? generator=None) -> Tensor")
        library.impl("jitter", jitter)
        op, x = torch.ops.rng_test.jitter, torch.zeros(4)
        torch.manual_seed(42)
        assert op(x, seeded()).tolist() == op(x).tolist() == numbers(seeded())
    assert kept[1] is None
    assert numbers(kept[0]) == numbers()  # it outlives the caller's object
