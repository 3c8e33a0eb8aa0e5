"""The functions that the pickles in io/stored refer to, by this module's name."""


def halve(module, inputs, output):
    return output / 2


def decay(epoch):
    return 0.9**epoch
