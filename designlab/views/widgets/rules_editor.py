"""Every rule of a game, its rows (cards, house rules, a chart), and the files that they come from and go to."""

from collections.abc import Collection
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, get_args

from designlab.errors import InputError
from designlab.files.card_lists import describe_sheet
from designlab.files.places import workbook_folder
from designlab.files.rules_file import assumed_in, describe
from designlab.files.toml_layout import set_by_sheet
from designlab.settings import Settings
from designlab.views.markup import render
from designlab.views.widgets import parts
from designlab.views.widgets.controls import SHEETS, Controls
from designlab.views.widgets.surface import Surface
from designlab.views.working_rules import WorkingRules


class RulesEditor:
    """Its sections are "rules", and each field of rows by name. Messages come below the controls."""

    def __init__(self, bench: WorkingRules, surface: Surface) -> None:
        self.bench, self.rules_type, self.surface = bench, bench.rules_type, surface
        self.tables = {name: field for name, field in self.rules_type.fields().items() if field.kind == "rows"}
        self._scratch = TemporaryDirectory()  # an upload waits here while the designer picks its sheet or column
        guard, surface.actions["pick"] = surface.guard, lambda source: self._read(Path(source))
        self.rows = Surface("", {"rows": guard(self._edit)})
        self.files = Surface("", {"sheet": guard(self._load), "download": guard(self._download)})
        self.controls = Controls(lambda name, value: bench.change({name: value}), guard)
        grid = self.controls.grid(self.rules_type.fields().values())
        accepted = (".toml", *(SHEETS if self.rules_type.sheet else ()))
        self.upload = parts.upload("Upload rules or a sheet", ",".join(accepted), guard(self._receive))
        self.widget = parts.box([grid, self.rows, parts.bar(self.upload, self.files), surface], "dl-editor")

    def refresh(self, sections: Collection[str]) -> None:
        bench = self.bench
        parts.reveal(self.widget, bool({"rules", *self.tables} & {*sections}))
        deck = set_by_sheet(self.rules_type)  # such as the number of bombs, which belongs beside the other cards
        shown = self.rules_type.fields() if "rules" in sections else deck if deck & {*sections} else ()
        hidden = {*bench.rules.idle(), *self.rules_type.all_but(*shown)}
        self.controls.show(dict(bench.rules) | bench.refused, hidden)
        self.rows.html = render("rows.html", tables=[self._table(name) for name in self.tables if name in sections])
        self.files.html = render("files.html", sheets=list(self._sheets()))
        self._tell()

    def _tell(self, *notes: str) -> None:
        self.surface.html = render("notes.html", notes=notes)
        self.surface.status = {"problem": self.bench.refusal}

    # Rows

    def _row_type(self, rule: str) -> type[Settings]:
        row_type: type[Settings] = get_args(self.rules_type.model_fields[rule].annotation)[0]
        return row_type

    def _entries(self, rule: str) -> list[dict[str, Any]]:
        """The rows as they stand on screen, where one may be refused."""
        return [dict(row) for row in self.bench.refused.get(rule, getattr(self.bench.rules, rule))]

    def _new_rows(self, rule: str) -> dict[str, dict[str, Any]]:
        row_type = self._row_type(rule)
        usual = {name: info.default for name, info in row_type.model_fields.items() if not info.is_required()}
        blank = {"A blank card": {"name": "New card", **usual}} if row_type.fields().keys() - usual == {"name"} else {}
        return blank | {label: dict(row) for label, row in row_type.examples().items()}

    def _table(self, rule: str) -> dict[str, Any]:
        row_type, rows = self._row_type(rule), list[dict[str, Any]]()
        for entries in self._entries(rule):
            try:
                row = row_type(**entries)
                rows.append({"entries": entries, "columns": row.relevant(), "says": row.sentence(self.bench.rules)})
            except InputError as refusal:
                rows.append({"entries": entries, "columns": list(entries), "says": refusal, "refused": True})
        return {"field": self.tables[rule], "columns": row_type.fields(), "rows": rows, "new": self._new_rows(rule)}

    def _edit(self, place: str, entry: Any = None) -> None:
        """`place` is the rule, a verb, and then the row's number and the column, if the verb needs them."""
        rule, verb, number, column = [*place.split(), "0", ""][:4]
        with self.bench.changing():
            rows, index = self._entries(rule), int(number)
            if verb == "set":
                rows[index][column] = entry
            elif verb == "remove":
                del rows[index]
            else:
                new = dict(rows[index]) if verb == "copy" else self._new_rows(rule)[entry]
                if "name" in new:
                    names = (f"{new['name']} {n}" if n > 1 else new["name"] for n in count(1))
                    new["name"] = next(name for name in names if all(row["name"] != name for row in rows))
                rows.insert(index + 1 if verb == "copy" else len(rows), new)
            self.bench.change({rule: rows})

    # Files

    def _sheets(self) -> dict[str, Path]:
        paths = sorted(workbook_folder("data", self.rules_type.game).glob("[!.~]*")) if self.rules_type.sheet else ()
        return {path.name: path for path in paths if path.suffix.lower() in SHEETS}

    def _load(self, name: str) -> None:
        self._read(self._sheets()[name])

    def _receive(self, name: str, content: bytes) -> None:
        (path := Path(self._scratch.name) / name).write_bytes(content)
        self._read(path)

    def _read(self, path: Path) -> None:
        with self.bench.changing():
            if path.suffix.lower() == ".toml":
                rules, notes = self.rules_type.load(path), describe(self.rules_type, path)
            else:
                notes = describe_sheet(path, self.rules_type)
                rules = self.bench.rules.with_changes(**{self.rules_type.sheet: path})
            self.bench.replace(rules, " ".join([f"Loaded {path.name}.", *assumed_in(path, self.rules_type)]))
        self._tell(*notes)

    def _download(self) -> None:
        with TemporaryDirectory() as folder:
            self.bench.settled().save(path := Path(folder) / f"{self.rules_type.game}.toml")
            self.surface.download(path.name, path.read_bytes())
