"""Every rule of a game, its rows (cards, house rules, a chart), and the files that they come from and go to."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from designlab.errors import InputError
from designlab.files.card_lists import describe_sheet, sheet_as_read
from designlab.files.rules_file import describe
from designlab.files.sheets import SheetTable, with_role
from designlab.files.toml_layout import set_by_sheet
from designlab.model import Rules
from designlab.session.notebook import Session
from designlab.views.widgets.controls import SHEETS, entered, sheets_in
from designlab.views.widgets.live import LiveView


class RulesEditor(LiveView):
    """Controls for every rule of a game. Its sections are "rules", and each list of rows by its name."""

    template = "rules_panel.html"

    def __init__(self, session: Session, rules_type: type[Rules]) -> None:
        super().__init__(session)
        self.working, self.rules_type, self.fields = session.working_rules(rules_type), rules_type, rules_type.fields()
        self.sections = {"rules": "Rules"} | {name: f.label for name, f in self.fields.items() if f.kind == "rows"}
        self.opened: Sequence[str] = ()
        self._read: tuple[Rules | None, Sequence[str]] = (None, ())
        """The rules that a file gave, and what was read from it."""
        self._sheet: SheetTable | None = None
        """The sheet that was loaded last, with what each of its rows was taken for."""

    def refresh(self) -> None:
        working, opened, sheet = self.working, self.sections.keys() & self.opened, self.rules_type.sheet
        deck = set_by_sheet(self.rules_type)  # such as the number of bombs, which belongs beside the other cards
        self.status = {"problem": working.refusal if opened else ""}
        self.draw(
            self.template,
            editing=bool(opened),
            fields=[f for name, f in self.fields.items() if "rules" in opened or (deck & opened and name in deck)],
            values=dict(working.rules) | working.refused,
            tables=[self._table(name) for name in self.fields if name in opened],
            sheets=list(sheets_in(self.rules_type.game)) if sheet and opened else [],
            accepted=[".toml", *(SHEETS if sheet else ())],
            as_read=self._sheet if opened and self._read[0] == working.rules else None,
            notes=self._read[1] if opened and self._read[0] == working.rules else (),
        )

    def on_set(self, name: str, entry: Any) -> None:
        self.working.change({name: entered(self.fields[name], entry)})

    # Rows

    def _entries(self, rule: str) -> list[dict[str, Any]]:
        """The rows as they stand on screen, where one may be refused."""
        return [dict(row) for row in self.working.refused.get(rule, getattr(self.working.rules, rule))]

    def _new_rows(self, rule: str) -> dict[str, dict[str, Any]]:
        row_type = self.fields[rule].row
        usual = {name: info.default for name, info in row_type.model_fields.items() if not info.is_required()}
        blank = {"A blank card": {"name": "New card", **usual}} if row_type.fields().keys() - usual == {"name"} else {}
        return blank | {label: dict(row) for label, row in row_type.examples().items()}

    def _table(self, rule: str) -> dict[str, Any]:
        row_type, rows = self.fields[rule].row, list[dict[str, Any]]()
        for entries in self._entries(rule):
            try:
                row = row_type(**entries)
                rows.append({"entries": entries, "columns": row.relevant(), "says": row.sentence(self.working.rules)})
            except InputError as refusal:
                rows.append({"entries": entries, "columns": list(entries), "says": refusal, "refused": True})
        return {"field": self.fields[rule], "columns": row_type.fields(), "rows": rows, "new": self._new_rows(rule)}

    def on_rows(self, place: str, entry: Any = None) -> None:
        """Add, copy, remove or edit a row. `place` is like "supplies set 2 count": a rule, a verb, a row, a column."""
        rule, verb, number, column = [*place.split(), "0", ""][:4]
        with self.working.changing():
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
            self.working.change({rule: rows})

    # Files

    @cached_property
    def _scratch(self) -> TemporaryDirectory[str]:
        """An upload waits here while the designer picks its sheet or column."""
        return TemporaryDirectory()

    def on_sheet(self, name: str) -> None:
        self.on_pick(sheets_in(self.rules_type.game)[name])

    def on_upload(self, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            (path := Path(self._scratch.name, Path(name).name)).write_bytes(content)
            self.on_pick(path)

    def on_pick(self, source: str | Path) -> None:
        path, game = Path(source), self.rules_type
        self._read, self._sheet = (self.working.rules, ()), None
        with suppress(InputError):  # a refused sheet is shown too, so that its rows and columns can be put right
            self._sheet = None if path.suffix.lower() == ".toml" else sheet_as_read(path, game)
            self.refresh()
        notes = describe(game, path) if path.suffix.lower() == ".toml" else describe_sheet(path, game)
        self.working.load(path, f"Loaded {path.name}.")
        self._read = self.working.rules, notes

    def on_role(self, part: str, role: str) -> None:
        """Correct what a row or a column of the sheet was taken for."""
        if self._sheet:
            self.on_pick(with_role(self._sheet.given, part, role))

    def on_download(self) -> None:
        (path := Path(self._scratch.name, f"{self.rules_type.game}.toml")).unlink(missing_ok=True)
        self.working.accepted_rules().save(path)
        self.download(path.name, path.read_bytes())
