"""Rules that shrink a configuration of transformers, as a dict, by the names of its fields."""

import re
from functools import partial

WIDTH, HEADS, LAYERS, EXPERTS, VOCABULARY, POSITIONS = 64, 2, 4, 4, 512, 2048

# The first kind that matches a field's name is its kind.
KINDS = {
    "token": r"token_(id|index)s?$|^(pad|bos|eos|unk|mask)_(index|id)$",
    "vocabulary": r"vocab_size|^n_words|^num_embeddings|codebook_size",
    "positions": r"max_position_embeddings|^max_seq_len|^context_length|model_max_length",
    "chosen": r"per_tok|top_?k$|moe_k$|shared_experts",
    "image": r"^(image|img)_size$",
    "experts": r"experts$|expert_num$",
    "groups": r"^n_groups?$|topk_group",
    "layers": r"(^|_)(layers|n_layer|num_blocks|depths?)$",
    "head": r"head_(dim|size)$|^d_(kv|head)$|d_head$|kv_channels|attention_dim$|dim_head",
    "heads": r"heads$|n_head$",
    "width": r"(hidden|intermediate|embed|embedding|ffn|proj|projection|mlp|text|inner)_sizes?"
    r"|(^|_)dims?(_|$)|^d_(model|ff|inner|embed)|n_(embd|inner)|channels?(_list)?$|_rank$|width$",
}
UNSET = {
    "chosen": 2,
    "experts": EXPERTS,
    "head": WIDTH // HEADS,
    "heads": HEADS,
    "vocabulary": VOCABULARY,
}


def kind_of(name):
    return next((kind for kind, pattern in KINDS.items() if re.search(pattern, name)), None)


def shrink_counts(kind, value):
    """What every recipe shrinks. Special tokens move to the top of the vocabulary."""
    if kind == "token" and value >= VOCABULARY:
        return VOCABULARY - 1 - value % 251
    limits = {"vocabulary": VOCABULARY, "experts": EXPERTS, "chosen": 2, "groups": 1}
    return min(value, {**limits, "positions": POSITIONS}.get(kind, value))


def capped(kind, value, width=WIDTH):
    """Keeps equal sizes equal."""
    if kind == "image" and width == WIDTH and value > 256:
        return 224
    limits = {"width": width, "heads": HEADS, "head": width // HEADS}
    return min(value, limits.get(kind, value))


def divided(kind, value, by):
    """Keeps the ratios of sizes."""
    return value // by if kind in ("width", "head") and value >= 4 * by else value


def with_fewer_heads(kind, value, by):
    """Keeps the ratios of sizes, and the size of a head."""
    return max(value // by, 1) if kind == "heads" or (kind == "width" and value >= 32) else value


def with_fewer_layers(fields):
    """A list with an entry for each layer keeps each kind of entry."""
    fields = dict(fields)
    for name, count in [*fields.items()]:
        if kind_of(name) != "layers":
            continue
        if isinstance(count, (list, tuple)) and "depth" in name:
            fields[name] = [min(x, 2) if isinstance(x, int) else x for x in count]
        elif isinstance(count, int) and count > LAYERS:
            fields[name] = LAYERS
            if overrides := fields.get("per_layer_config"):
                fields["per_layer_config"] = {i: x for i, x in overrides.items() if int(i) < LAYERS}
            for other, entries in fields.items():
                if isinstance(entries, (list, tuple)) and len(entries) == count:
                    distinct = [x for i, x in enumerate(entries) if x not in entries[:i]]
                    fields[other] = [distinct[i % len(distinct)] for i in range(LAYERS)]
    return fields


def completed(fields):
    """Gives values to sizes that only checkpoints set, and shrinks what must divide a width."""
    fields = {key: completed(x) if isinstance(x, dict) else x for key, x in fields.items()}
    for name, value in [*fields.items()]:
        if value is None and (kind := kind_of(str(name))) in UNSET:
            fields[name] = UNSET[kind]
        elif type(value) is int and re.search(r"_groups?$", str(name)):
            fields[name] = 1
    if fields.get("layer_types", ()) is None:
        fields["layer_types"] = ["full_attention"] * fields.get("num_hidden_layers", LAYERS)
    for prefix, heads, head in (("mamba_", "n_heads", "d_head"), ("", "num_heads", "head_dim")):
        if f"{prefix}expand" in fields and prefix + heads in fields and prefix + head in fields:
            fields[prefix + head] = fields[f"{prefix}expand"] * WIDTH // HEADS
    return {
        name: 16 if re.search("(chunk|state)_size$|d_state$", str(name)) else value
        for name, value in fields.items()
    }


def names_removed_layers(name, value):
    is_indices = re.search(r"(indices|_ids|_indexes|_layers|_idx)$", name) and "token" not in name
    is_integers = isinstance(value, (list, tuple)) and all(type(x) is int for x in value)
    return is_indices and is_integers and max(value, default=0) >= LAYERS


def as_last_resort(fields):
    """Guesses at what is still unset, drops the cache, and mends what pointed at removed layers."""
    fields = {key: as_last_resort(x) if isinstance(x, dict) else x for key, x in fields.items()}
    for name, value in [*fields.items()]:
        if value is None and re.search(r"pad_token_id|intermediate_size|_map$", str(name)):
            fields[name] = {} if name.endswith("map") else 1 if "token" in name else WIDTH
        elif name == "use_cache":
            fields[name] = False
        elif name == "num_kv_shared_layers":
            fields[name] = 0
        elif name == "index_kpool":
            fields[name] = 2
        elif names_removed_layers(str(name), value):
            first = 1 if name == "out_indices" else 0  # a backbone's stem comes before
            fields[name] = [*range(first, first + LAYERS)][-len(value) :]
    return fields


def shrink(value, rule, is_shallow, name=""):
    if isinstance(value, dict):
        fields = {str(key): item for key, item in value.items()}
        if name in ("id2label", "label2id"):
            return value
        fields = with_fewer_layers(fields) if is_shallow else fields
        fields = {key: shrink(item, rule, is_shallow, key) for key, item in fields.items()}
        return mend(fields)
    if isinstance(value, (list, tuple)):
        return type(value)(shrink(item, rule, is_shallow, name) for item in value)
    if type(value) is int:
        return rule(kind_of(name), shrink_counts(kind_of(name), value))
    return value


def mend(fields):
    """Fields that follow from others."""
    if "qk_nope_head_dim" in fields and "qk_head_dim" in fields:
        fields["qk_head_dim"] = fields["qk_nope_head_dim"] + fields["qk_rope_head_dim"]
    if fields.get("prediction_length", 0) is None:
        fields.update(prediction_length=8, context_length=16)
    if "out_indices" in fields:
        fields.pop("out_features", None)
        fields.pop("stage_names", None)
    return fields


# Tried in this order, until one runs on PyTorch.
RECIPES = [
    partial(shrink, rule=rule, is_shallow=is_shallow)
    for rule, is_shallow in [
        (capped, True),
        (partial(capped, width=256), True),  # heads of 128, as rotary sections assume
        (partial(capped, width=128), True),
        (partial(divided, by=8), True),
        (capped, False),
        (partial(with_fewer_heads, by=4), True),
        (partial(divided, by=8), False),
        (lambda kind, value: value, True),
    ]
]
RECIPES.insert(1, lambda fields: completed(RECIPES[0](fields)))
LAST_RECIPES = [lambda fields, recipe=x: as_last_resort(recipe(fields)) for x in RECIPES[:2]]
