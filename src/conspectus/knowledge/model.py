"""Sentence models, which turn texts into vectors."""

import json
import os
import re
import tempfile
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import batched
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from conspectus.arrays import Floats, unit_rows
from conspectus.errors import ConspectusError, needs_extra, warn
from conspectus.settings import Model, Progress, no_progress

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

# Each with its revision, so that a stored collection's vectors stay comparable with new ones.
ALIASES = {"minilm": ("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9")}

_NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_HUB_NAME = re.compile(r"(?!.*(?:--|\.\.|\.git$))\w[\w.-]*(?<=\w)/\w[\w.-]{0,95}(?<=\w)", re.ASCII)
_TOKENIZER = "tokenizer.json"
_POOLING = "1_Pooling/config.json"
_LONGEST_TOKEN = 12  # characters, on average, in text that is not mostly spaces
_FUNCTION_BATCH = 256
_THREAD_BATCH = 8
_MOST_THREADS = 16  # past this they wait for the interpreter
_STAGE = "embedding"


@dataclass(frozen=True)
class SentenceModel:
    """Get it from `load_model`. Safe to share between threads."""

    name: str  # but for a function's, `load_model` takes it back
    _batches: Callable[[Sequence[str]], Generator[Floats]]

    def embed(self, texts: Sequence[str], progress: Progress = no_progress) -> Floats:
        """Texts × dimensions: float32 rows of length 1. No texts give no dimensions."""
        vectors, done = np.zeros((0, 0), np.float32), 0
        with closing(self._batches(texts)) as batches:
            for batch in batches:
                if not done:
                    vectors = np.empty((len(texts), batch.shape[1]), np.float32)
                if batch.shape[1] != vectors.shape[1] or not np.isfinite(batch).all():
                    raise ConspectusError(
                        "bad_option",
                        f"The model {self.name} gave vectors of unequal length, or NaN or "
                        "infinity. It must give the same number of finite values for each text.",
                    )
                vectors[done : done + len(batch)] = unit_rows(batch)
                done += len(batch)
                progress(_STAGE, done, len(texts))
        return vectors


def load_model(model: Model, tokens: int = 128) -> SentenceModel:
    """An alias, a hub name, a folder or a function. A network reads a text's first `tokens`."""
    if callable(model):
        name = getattr(model, "__qualname__", type(model).__qualname__)
        return SentenceModel(name, partial(_call, model, name))
    if not isinstance(model, str | os.PathLike) or not os.fspath(model).strip():
        raise ConspectusError(
            "bad_option",
            f'model cannot be {model!r:.60}. Give "minilm", a hub name, a folder or a function.',
        )
    name, folder = os.fspath(model), Path(model).expanduser()
    if isinstance(model, str) and name.lower() in ALIASES:
        name = name.lower()
        network = _from_hub(*ALIASES[name], os.environ.get("CONSPECTUS_CACHE"))
    elif os.path.isdir(folder):  # noqa: PTH112, as it is false for a name that cannot be a path
        name = str(folder.resolve())
        network = _Network(Path(name), name)
    elif isinstance(model, str) and _HUB_NAME.fullmatch(name):
        network = _from_hub(name, None, os.environ.get("CONSPECTUS_CACHE"))
    else:
        raise ConspectusError(
            "not_found",
            f'There is no model {name:.200}. Give "minilm", a hub name (owner/name) or a folder.',
        )
    return SentenceModel(name, partial(network.batches, tokens=tokens))


def _call(
    function: Callable[[list[str]], ArrayLike], name: str, texts: Sequence[str]
) -> Generator[Floats]:
    for batch in batched(texts, _FUNCTION_BATCH, strict=False):
        answer = function(list(batch))
        try:
            vectors = np.asarray(answer, np.float64)
        except TypeError, ValueError:
            vectors = np.zeros(0)
        if vectors.ndim != 2 or len(vectors) != len(batch) or not vectors.size:
            raise ConspectusError(
                "bad_option",
                f"The model {name} answered {len(batch)} texts with {answer!r:.60}. "
                "It must return one row of numbers for each text.",
            )
        yield vectors


class _Network:
    """An ONNX encoder and its tokenizer."""

    def __init__(self, folder: Path, name: str) -> None:
        with needs_extra("model", "A sentence model"):
            import onnxruntime
            from tokenizers import Tokenizer

        path = _network_in(folder)
        if path is None:
            raise _incomplete(name)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a text to each thread is faster than threads to a text
        options.enable_mem_pattern = False  # it plans for one length of input
        options.log_severity_level = 4
        onnxruntime.disable_telemetry_events()
        try:
            definition = Tokenizer.from_file(folder / _TOKENIZER)
            definition.padding = None
            self._tokenizer = definition.compile()
            self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
            pooling = (folder / _POOLING).is_file() and json.loads((folder / _POOLING).read_bytes())
            self._first_token = bool(pooling and pooling.get("pooling_mode_cls_token"))
        except Exception as error:  # the two libraries' errors have no narrower base
            raise _unusable(name, error) from error
        self._name = name
        self._inputs = [node.name for node in self._session.get_inputs()]
        outputs = [node.name for node in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]

    def batches(self, texts: Sequence[str], tokens: int) -> Generator[Floats]:
        threads = min(os.process_cpu_count() or 1, _MOST_THREADS)
        size = min(_THREAD_BATCH, len(texts) // threads + 1)
        pool = ThreadPoolExecutor(threads)
        try:
            work = partial(self._embed, tokens=tokens)
            yield from pool.map(work, batched(texts, size, strict=False), buffersize=4 * threads)
        finally:
            pool.shutdown(cancel_futures=True)

    def _embed(self, texts: Sequence[str], tokens: int) -> Floats:
        return np.stack(list(self._vectors(texts, tokens)))

    def _vectors(self, texts: Sequence[str], tokens: int) -> Iterator[Floats]:
        """Each text goes alone, because an 8-bit network scales by the whole batch's range."""
        from tokenizers import Truncation

        truncation, room = Truncation(max_length=tokens), tokens * _LONGEST_TOKEN
        for text in texts:
            start = " ".join(text[: 100 * room].split(maxsplit=tokens)[:tokens])[:room]
            whole = start.encode(errors="replace").decode()  # without halves of surrogate pairs
            ids = np.array([self._tokenizer.encode(whole, truncation=truncation).ids], np.int64)
            feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            try:
                [[states]] = self._session.run(
                    [self._output], {name: feed[name] for name in self._inputs}
                )
            except Exception as error:
                raise _unusable(self._name, error) from error
            yield states if states.ndim == 1 else states[0] if self._first_token else states.sum(0)


def _network_in(folder: Path) -> Path | None:
    paths = (folder / name for name in _NETWORKS)
    return next(filter(Path.is_file, paths), None) if (folder / _TOKENIZER).is_file() else None


@lru_cache(maxsize=2)
def _from_hub(name: str, revision: str | None, cache: str | None) -> _Network:
    """Without a cache of our own the hub's is used, where other programs may have put the model."""
    with needs_extra("model", "A sentence model"):
        from huggingface_hub import constants, try_to_load_from_cache

    store = Path(cache, "models") if cache else Path(constants.HF_HUB_CACHE)
    known = try_to_load_from_cache(name, _TOKENIZER, store, revision)
    if isinstance(known, str) and _network_in(Path(known).parent):
        return _Network(Path(known).parent, name)
    try:
        store.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=store).close()
    except OSError:
        warn(f"{store} cannot be written, so the model is not kept. Set CONSPECTUS_CACHE.")
        with tempfile.TemporaryDirectory() as scratch:
            return _Network(_download(name, revision, Path(scratch)), name)
    return _Network(_download(name, revision, store), name)


def _download(name: str, revision: str | None, store: Path) -> Path:
    from huggingface_hub import errors, hf_hub_download, model_info

    try:
        # Unlike the hub's other calls, this one does not retry for half a minute when offline.
        listed = [file.rfilename for file in model_info(name, revision=revision).siblings or ()]
        network = next((file for file in _NETWORKS if file in listed), None)
        if network and _TOKENIZER in listed:
            fetch = partial(hf_hub_download, name, revision=revision, cache_dir=store)
            folder = Path(str(fetch(_TOKENIZER))).parent
            if _POOLING in listed:
                fetch(_POOLING)
            fetch(network)  # last, since its presence marks the download as complete
            return folder
    except errors.RepositoryNotFoundError as error:
        raise ConspectusError(
            "not_found", f"{name} is no folder, and no public model on the hub. Check the name."
        ) from error
    except Exception as error:  # of the hub's client, its HTTP library or the disk
        raise ConspectusError(
            "remote_error",
            f"The model {name} could not be fetched ({error!s:.160}). Check the name and the "
            "connection, or give a folder that holds the model.",
        ) from error
    raise _incomplete(name)


def _incomplete(name: str) -> ConspectusError:
    return ConspectusError(
        "bad_option",
        f"The model {name} lacks {_TOKENIZER} or model.onnx. Give an ONNX export of it.",
    )


def _unusable(name: str, error: Exception) -> ConspectusError:
    return ConspectusError(
        "bad_option",
        f"The model {name} cannot be run ({error!s:.160}). Give an ONNX export of a text encoder.",
    )
