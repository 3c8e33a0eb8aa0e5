"""Prints the lines of a text file that are closest in meaning to each query."""

import argparse
import codecs
import math
import os
import signal
import sys
from collections import defaultdict
from pathlib import Path

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

import c10lite as torch
import c10lite.nn.functional as F
from c10lite import Tensor
from c10lite.safetensors import load_file
from model_folder import Config, find_model, read_config, read_pooling, read_tokenizer_config

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TOKENS_PER_BATCH = 1024
# An embedding may be padded to a round size. A larger gap means that vocab.txt was cut short.
MOST_SPARE_ROWS = 4096

Sentence = list[int]  # [CLS], the pieces of the words, then [SEP]


def read_lines(path: Path) -> list[str]:
    """The lines of a UTF-8 file, without their endings (LF, CRLF or CR) or a byte-order mark."""
    lines = []
    for number, line in enumerate(path.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines(), 1):
        if b"\0" in line:
            raise ValueError(f"{path}: line {number} is not UTF-8 text (it may be UTF-16)")
        try:
            lines.append(line.decode())
        except UnicodeDecodeError:
            raise ValueError(f"{path}: line {number} is not UTF-8 text") from None
    return lines


class WordPiece:
    """BERT's tokenizer."""

    def __init__(self, folder: Path, config: Config) -> None:
        path, settings = folder / "vocab.txt", read_tokenizer_config(folder, config)
        pieces = read_lines(path)
        vocab = {piece: index for index, piece in enumerate(pieces)}
        fits = 0 <= config.vocab_size - len(pieces) <= MOST_SPARE_ROWS
        if not fits or not {"[CLS]", "[SEP]", "[UNK]"} <= vocab.keys():
            raise ValueError(
                f"{path}: expected {config.vocab_size} tokens with [CLS], [SEP] and [UNK]; "
                f"found {len(pieces)} lines"
            )
        if not settings.states_case and any("A" <= piece[:1] <= "Z" for piece in pieces):
            raise ValueError(f"{path} has capitals: set do_lower_case in tokenizer_config.json")
        tokenizer = Tokenizer(models.WordPiece(vocab, max_input_chars_per_word=100))
        tokenizer.normalizer = normalizers.BertNormalizer(
            lowercase=settings.is_uncased, handle_chinese_chars=settings.splits_ideographs
        )
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        self.tokenizer = tokenizer.compile()
        self.cls, self.sep = vocab["[CLS]"], vocab["[SEP]"]
        self.max_pieces = settings.max_tokens - 2

    def __call__(self, text: str) -> Sentence:
        """Drops what is beyond the model's limit."""
        return [self.cls, *self.tokenizer.encode(text).ids[: self.max_pieces], self.sep]


def has_words(sentence: Sentence) -> bool:
    return len(sentence) > 2


def plain_name(name: str) -> str:
    """BERT's published files put "bert." first, and call a norm's weights gamma and beta."""
    return name.removeprefix("bert.").replace(".gamma", ".weight").replace(".beta", ".bias")


class Bert:
    """From sentences to unit vectors."""

    def __init__(self, path: Path, config: Config, pooling: str = "mean") -> None:
        self.path, self.config, self.pooling = path, config, pooling
        self.weights = {plain_name(name): x.float() for name, x in load_file(path).items()}

    def tensor(self, name: str) -> Tensor:
        if name not in self.weights:
            raise ValueError(f"{self.path}: there is no tensor '{name}'")
        return self.weights[name]

    def linear(self, x: Tensor, name: str) -> Tensor:
        return F.linear(x, self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias"))

    def norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")
        return F.layer_norm(x, [self.config.hidden_size], weight, bias, self.config.layer_norm_eps)

    def embed_tokens(self, ids: Tensor) -> Tensor:
        """From [batch, length] to [batch, length, width]."""
        words = F.embedding(ids, self.tensor("embeddings.word_embeddings.weight"))
        token_type = self.tensor("embeddings.token_type_embeddings.weight")[0]
        positions = self.tensor("embeddings.position_embeddings.weight")[: ids.size(1)]
        return self.norm(words + token_type + positions, "embeddings.LayerNorm")

    def attend(self, x: Tensor, layer: str) -> Tensor:
        batch, length, _ = x.shape
        q, k, v = (
            self.linear(x, f"{layer}.attention.self.{part}")
            .view(batch, length, self.config.num_attention_heads, -1)
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        context = F.scaled_dot_product_attention(q, k, v).transpose(1, 2).flatten(2)
        update = self.linear(context, f"{layer}.attention.output.dense")
        return self.norm(x + update, f"{layer}.attention.output.LayerNorm")

    def feed_forward(self, x: Tensor, layer: str) -> Tensor:
        hidden = F.gelu(self.linear(x, f"{layer}.intermediate.dense"))
        update = self.linear(hidden, f"{layer}.output.dense")
        return self.norm(x + update, f"{layer}.output.LayerNorm")

    def encode(self, ids: Tensor) -> Tensor:
        """From [batch, length] to [batch, width]."""
        x = self.embed_tokens(ids)
        for i in range(self.config.num_hidden_layers):
            x = self.attend(x, f"encoder.layer.{i}")
            x = self.feed_forward(x, f"encoder.layer.{i}")
        # The sum over the tokens points the same way as their mean.
        return F.normalize(x[:, 0] if self.pooling == "cls" else x.sum(dim=1), dim=1)

    def embed(self, sentences: list[Sentence]) -> Tensor:
        """One row for each sentence.

        A batch holds sentences of one length, so no work goes to padding and no mask is needed.
        """
        rows_by_length = defaultdict(list)
        for row, sentence in enumerate(sentences):
            rows_by_length[len(sentence)].append(row)

        result = torch.empty(len(sentences), self.config.hidden_size)
        for length, rows in rows_by_length.items():
            batch_size = math.ceil(TOKENS_PER_BATCH / length)
            for start in range(0, len(rows), batch_size):
                batch = rows[start : start + batch_size]
                vectors = self.encode(torch.tensor([sentences[row] for row in batch]))
                for row, vector in zip(batch, vectors.unbind(), strict=True):
                    result[row] = vector
        return result


def tokenize_query(tokenize: WordPiece, query: str, number: int) -> Sentence:
    # Python turns an argument's invalid bytes into lone surrogates.
    is_text = not any("\ud800" <= character <= "\udfff" for character in query)
    if not is_text or not has_words(sentence := tokenize(query)):
        raise ValueError(f"query {number} is blank or is not UTF-8 text")
    return sentence


@torch.inference_mode()
def search(folder: Path, file: Path, queries: list[str], top: int) -> str:
    config = read_config(folder / "config.json")
    tokenize = WordPiece(folder, config)
    model = Bert(folder / "model.safetensors", config, read_pooling(folder))

    lines = read_lines(file)
    sentences = {i: tokens for i, tokens in enumerate(map(tokenize, lines)) if has_words(tokens)}
    if not sentences:
        raise ValueError(f"{file}: there is no text to search")
    questions = [tokenize_query(tokenize, query, i + 1) for i, query in enumerate(queries)]

    # The product of two unit vectors is the cosine of their angle.
    cosines = model.embed(questions) @ model.embed(list(sentences.values())).T

    reports = []
    for query, scores in zip(queries, cosines.tolist(), strict=True):
        if any(map(math.isnan, scores)):
            raise ValueError("the model's weights are damaged: a score is NaN")
        best = sorted(zip(scores, sentences, strict=True), key=lambda match: -match[0])[:top]
        matches = [f"{score:7.3f}  {i + 1}: {lines[i]}\n" for score, i in best]
        reports.append(f"{query}\n{''.join(matches)}")
    return "\n".join(reports)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        usage="%(prog)s FILE QUERY... [--model NAME_OR_FOLDER] [--top N]", description=__doc__
    )
    add = parser.add_argument
    add("file", metavar="FILE", type=Path, nargs="?", help="UTF-8 text")
    add("queries", metavar="QUERY", nargs="*", help="what to look for")
    add("--model", metavar="NAME_OR_FOLDER", default=DEFAULT_MODEL, help="default: %(default)s")
    add("--top", metavar="N", type=int, default=3, help="lines for each query; default: 3")
    add("--print-model-folder", action="store_true", help="fetch the model, say where, and stop")
    args = parser.parse_intermixed_args()
    if not args.queries and not args.print_model_folder:
        parser.error("expected a file and a query")
    if args.top < 1:
        parser.error("--top takes a positive whole number")
    return args


def main() -> None:
    # Ctrl-C ends the program without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    args = parse_arguments()
    try:
        folder = find_model(args.model)
        if args.print_model_folder:
            output = os.fsencode(f"{folder}\n")
        else:
            output = search(folder, args.file, args.queries, args.top).encode()
        # End quietly if the reader stops early, as `head` does.
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        with open(sys.stdout.fileno(), "wb", closefd=False) as stdout:
            stdout.write(output)
    except (OSError, ValueError, IndexError, RuntimeError) as error:
        sys.exit(f"search.py: {error}")


if __name__ == "__main__":
    main()
