"""Fetches a model's folder and reads its settings. Each is either followed or refused by name."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REQUIRED_FILES = ["config.json", "vocab.txt", "model.safetensors"]
OPTIONAL_FILES = [
    "tokenizer_config.json",
    "tokenizer.json",
    "added_tokens.json",
    "modules.json",
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
]
# The steps of a sentence-transformers model that can be followed, and the folder of each.
MODULES = [("Transformer", ""), ("Pooling", "1_Pooling"), ("Normalize", "2_Normalize")]


def download(name: str) -> Path:
    import huggingface_hub as hub  # slow to import
    from huggingface_hub.errors import EntryNotFoundError, LocalEntryNotFoundError

    # The weights come last, so that having them in the cache vouches for the other files.
    is_cached = isinstance(hub.try_to_load_from_cache(name, "model.safetensors"), str)
    for file in OPTIONAL_FILES:
        try:
            hub.hf_hub_download(name, file)
        except LocalEntryNotFoundError as error:  # no network, or a mirror's plain 404
            response = getattr(error.__cause__, "response", None)
            if not is_cached and getattr(response, "status_code", None) != 404:
                raise
        except EntryNotFoundError:
            pass
    paths = [hub.hf_hub_download(name, file) for file in REQUIRED_FILES]
    return Path(paths[0]).parent


def find_model(name: str) -> Path:
    """The folder of that name, or else the one that Hugging Face's client downloads and caches."""
    if os.path.isdir(name):
        return Path(name)
    if name.startswith((".", "/")):
        raise FileNotFoundError(f"{name}: no such folder")
    try:
        return download(name)
    except Exception as error:  # the client raises its HTTP library's errors too
        raise OSError(f"{name} is not a folder, and fetching it failed: {error}") from error


def member(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def items(value: Any) -> list[Any]:
    """The values in an object or an array."""
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else []


class JsonFile:
    """A file of settings. An optional one that is absent is empty, and null counts as absent."""

    def __init__(self, path: Path, kind: type = dict, *, is_required: bool = False) -> None:
        self.path = path
        try:
            is_absent = not is_required and not path.exists()
            self.root: Any = kind() if is_absent else json.loads(path.read_bytes())
        except (ValueError, RecursionError):
            self.root = None
        if not isinstance(self.root, kind):
            raise ValueError(f"{path}: expected a JSON {'object' if kind is dict else 'array'}")

    def get(self, key: str) -> Any:
        """A dot in the key goes into an inner object."""
        value = self.root
        for part in key.split("."):
            value = member(value, part)
        return value

    def refusal(self, key: str, value: Any) -> ValueError:
        return ValueError(f"{self.path}: {key} is {json.dumps(value)}, which is not supported")

    def allow(self, key: str, *values: Any) -> None:
        if (value := self.get(key)) is not None and value not in values:
            raise self.refusal(key, value)

    def flag(self, key: str, default: bool) -> bool:
        if not isinstance(value := self.get(key), bool | None):
            raise self.refusal(key, value)
        return default if value is None else value

    def length(self, key: str, default: int, most: int) -> int:
        if (value := self.get(key)) is None:
            return default
        if not isinstance(value, int | float) or not value >= 3:  # [CLS], a piece and [SEP]
            raise self.refusal(key, value)
        return int(min(value, most))


@dataclass
class Config:
    vocab_size: int
    max_position_embeddings: int
    hidden_size: int
    num_hidden_layers: int
    num_attention_heads: int
    layer_norm_eps: float


def read_config(path: Path) -> Config:
    file = JsonFile(path, is_required=True)
    for key, value in (("model_type", "bert"), ("hidden_act", "gelu")):
        if file.get(key) != value:
            raise file.refusal(key, file.get(key))
    file.allow("position_embedding_type", "absolute")
    file.allow("is_decoder", False)
    file.allow("tokenizer_class", "BertTokenizer", "BertTokenizerFast")
    for key, kind in Config.__annotations__.items():
        if not isinstance(file.get(key), kind) or file.get(key) <= 0:
            raise ValueError(f"{path}: {key} is missing or invalid")
    return Config(**{key: file.get(key) for key in Config.__annotations__})


@dataclass
class TokenizerConfig:
    is_uncased: bool  # the text loses its capitals and its accents
    states_case: bool  # or else is_uncased is only BERT's default
    splits_ideographs: bool
    max_tokens: int


def check_is_berts_tokenizer(options: JsonFile, pipeline: JsonFile, added: JsonFile) -> None:
    options.allow("tokenizer_class", "BertTokenizer", "BertTokenizerFast")
    options.allow("do_basic_tokenize", True)
    options.allow("never_split", [])
    options.allow("truncation_side", "right")
    for name in ("cls", "sep", "unk"):
        key = f"{name}_token.content" if options.get(f"{name}_token.content") else f"{name}_token"
        options.allow(key, f"[{name.upper()}]")
    pipeline.allow("normalizer.type", "BertNormalizer")
    pipeline.allow("normalizer.clean_text", True)
    pipeline.allow("pre_tokenizer.type", "BertPreTokenizer")
    pipeline.allow("model.type", "WordPiece")
    pipeline.allow("model.continuing_subword_prefix", "##")
    pipeline.allow("model.max_input_chars_per_word", 100)
    for file, key in ((options, "added_tokens_decoder"), (pipeline, "added_tokens")):
        for token in items(file.get(key)):
            if member(token, "special") is not True:
                raise file.refusal("an added token", member(token, "content"))
    if added.root:
        raise ValueError(f"{added.path}: added tokens are not supported")


def read_tokenizer_config(folder: Path, config: Config) -> TokenizerConfig:
    options = JsonFile(folder / "tokenizer_config.json")
    pipeline = JsonFile(folder / "tokenizer.json")
    sentences = JsonFile(folder / "sentence_bert_config.json")
    check_is_berts_tokenizer(options, pipeline, JsonFile(folder / "added_tokens.json"))

    def flag(option: str, in_normalizer: str, default: bool) -> bool:
        return options.flag(option, pipeline.flag(f"normalizer.{in_normalizer}", default))

    lowers = flag("do_lower_case", "lowercase", True)
    strips = flag("strip_accents", "strip_accents", lowers)
    # The C program's tables take off case and accents together.
    if strips != (sentences.flag("do_lower_case", False) or lowers):
        raise ValueError(
            f"{folder}: do_lower_case and strip_accents differ, which is not supported"
        )

    positions = config.max_position_embeddings
    longest = options.length("model_max_length", positions, positions)
    stated = (options.get("do_lower_case"), pipeline.get("normalizer.lowercase"))
    return TokenizerConfig(
        is_uncased=strips,
        states_case=stated != (None, None),
        splits_ideographs=flag("tokenize_chinese_chars", "handle_chinese_chars", True),
        max_tokens=sentences.length("max_seq_length", longest, positions),
    )


def check_modules(modules: JsonFile) -> None:
    for i, module in enumerate(modules.root):
        kind, path = member(module, "type"), member(module, "path")
        if i >= len(MODULES) or not str(kind).endswith(f".{MODULES[i][0]}"):
            raise modules.refusal("a module's type", kind)
        if path != MODULES[i][1]:
            raise modules.refusal("a module's path", path)


def read_pooling(folder: Path) -> str:
    """How a sentence's vector comes from those of its tokens: "mean", or "cls" for the first."""
    usage = JsonFile(folder / "config_sentence_transformers.json")
    usage.allow("default_prompt_name")
    usage.allow("similarity_fn_name", "cosine")
    modules = JsonFile(folder / "modules.json", list)
    check_modules(modules)

    file = JsonFile(folder / "1_Pooling/config.json", is_required=len(modules.root) > 1)
    if (mode := file.get("pooling_mode")) is not None:
        file.allow("pooling_mode", "mean", "cls")
        return str(mode)
    # Older files have a flag for each mode, and join the vectors of all that are set.
    for other in ("max_tokens", "weightedmean_tokens", "mean_sqrt_len_tokens", "lasttoken"):
        file.allow(f"pooling_mode_{other}", False)
    if file.flag("pooling_mode_cls_token", False):
        file.allow("pooling_mode_mean_tokens", False)
        return "cls"
    return "mean"
