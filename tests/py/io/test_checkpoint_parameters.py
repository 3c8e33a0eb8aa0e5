import c10lite as torch
from checkpoint_cases import reloaded


def test_parameters_keep_their_class_flag_attributes_and_ties():
    weight = torch.nn.Parameter(torch.arange(6.0).view(2, 3).T)
    frozen = torch.nn.Parameter(torch.arange(2), False)
    frozen.role = "index"
    first, tied, data, second = reloaded([weight, weight, weight.data, frozen])
    assert (type(first), type(second)) == (torch.nn.Parameter, torch.nn.Parameter)
    assert tied is first
    assert (first.tolist(), first.stride()) == (weight.tolist(), (1, 3))
    assert (first.requires_grad, first.is_leaf, first.data_ptr()) == (True, True, data.data_ptr())
    assert (second.requires_grad, second.role) == (False, "index")
