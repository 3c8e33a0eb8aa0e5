"""The functions of nn.functional that no schema can spell, by family."""
