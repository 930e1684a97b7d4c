"""The options that a collection keeps: its language, model, thesauri and way of fitting."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from conspectus.collection.store import Store
from conspectus.errors import ConspectusError
from conspectus.knowledge.loading import dump_thesaurus, open_thesauri
from conspectus.settings import Model, Settings
from conspectus.text.languages import language_code

if TYPE_CHECKING:
    from conspectus.knowledge.model import SentenceModel

_TOKENS = 256  # of a text, that the model reads. Stored vectors depend on it.


@dataclass(frozen=True)
class Setup:
    """Options that the caller gave, checked and opened. Those of None go back to the default."""

    options: dict[str, Any]  # as JSON holds them; the model by name, and no thesauri
    model: SentenceModel | None
    is_function: bool  # the model is code, which a file cannot hold
    thesauri: list[tuple[str, bytes]] | None  # None: not given

    @classmethod
    def of(cls, **given: Any) -> Self:
        settings = Settings.of(**given)
        options = {name: None if given[name] is None else getattr(settings, name) for name in given}
        model = thesauri = None
        if "thesauri" in options:
            opened = open_thesauri(options.pop("thesauri") or ())
            thesauri = [(each.name, dump_thesaurus(each)) for each in opened]
        if settings.model is not None:
            model = open_model(settings.model)
            options["model"] = model.name
        if settings.language is not None:
            options["language"] = language_code(settings.language)
        if functions := [name for name, value in options.items() if callable(value)]:
            raise ConspectusError(
                "bad_option",
                f"A collection cannot store a function as {functions[0]}. Give a list.",
            )
        plain = {name: list(v) if isinstance(v, tuple) else v for name, v in options.items()}
        return cls(plain, model, callable(settings.model), thesauri)

    def differences(self, store: Store) -> list[str]:
        """The names of the options that are stored otherwise."""
        settings, defaults = store.settings(), Settings()
        stored = {"language": settings.get("language")} | stored_options(settings)
        names = []
        for name, value in self.options.items():
            default = getattr(defaults, name)
            if stored.get(name, list(default) if isinstance(default, tuple) else default) != value:
                names.append(name)
        if self.thesauri is not None:
            held = store.run("SELECT name, data FROM thesauri ORDER BY position").fetchall()
            names += ["thesauri"] * (held != self.thesauri)
        return names

    def save(self, store: Store) -> None:
        """What is derived must then be rebuilt."""
        options = dict(self.options)
        if "model" in options:
            if self.is_function or "model" in self.differences(store):
                store.run("DELETE FROM embeddings")
            store.set(model=options.pop("model"), model_is_function=self.is_function)
        options = store.settings().get("options", {}) | options
        store.set(options={name: value for name, value in options.items() if value is not None})
        if options.get("language"):
            store.set(language=options["language"])
        if self.thesauri is not None:
            store.run("DELETE FROM thesauri")
            store.run_many("INSERT INTO thesauri (name, data) VALUES (?, ?)", self.thesauri)
            store.set(thesauri_at=store.revision() + 1)


def stored_options(settings: dict[str, Any]) -> dict[str, Any]:
    options: dict[str, Any] = settings.get("options", {})
    return options | ({"model": settings["model"]} if settings.get("model") else {})


def open_model(model: Model) -> SentenceModel:
    from conspectus.knowledge.model import load_model

    return load_model(model, _TOKENS)


def conflict(store: Store, names: Sequence[str]) -> ConspectusError:
    return ConspectusError(
        "conflict",
        f"{store.path} was made with other settings for {' and '.join(names)}. "
        "Leave that out to use what is stored, or change it with refit.",
    )
