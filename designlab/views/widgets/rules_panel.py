"""All of a game's rules, its card list, and its files."""

from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from designlab.errors import InputError
from designlab.files.card_lists import describe_sheet
from designlab.files.places import home, workbook_folder
from designlab.files.versions import saved_versions, starting_rules, version_path
from designlab.model import Rules
from designlab.views.exhibit import Exhibit
from designlab.views.markup import render
from designlab.views.rules_summary import rules_html
from designlab.views.session import session
from designlab.views.widgets import parts
from designlab.views.widgets.controls import SHEETS, Controls
from designlab.views.widgets.surface import Surface


class RulesPanel(Exhibit):
    def __init__(self, rules_type: type[Rules]) -> None:
        self.title, self.rules_type = f"{rules_type.title}: all the rules", rules_type
        self.bench = session.bench(rules_type)
        self._draft: dict[str, Any] = {}
        self._may_replace: Path | None = None
        self._layout: object = None
        self.cells: dict[tuple[int, str], Any] = {}

    def still(self) -> Markup:
        return rules_html(self.bench.rules)

    def build(self) -> Any:
        self.surface = Surface("", {})
        guard = self.surface.guard
        self.controls = Controls(self._moved, guard)
        self.name = widgets.Text(placeholder="A name for this version", tooltip="A name for this version")
        self.save = parts.button("Save", guard(self._save), primary=True)
        self.load = parts.menu("Load…", [], guard(self._load))
        accepted = (".toml", *(SHEETS if self.rules_type.sheet else ()))
        self.upload = parts.upload("Upload rules or a sheet", ",".join(accepted), guard(self._receive))
        self._sheet = parts.box([], "dl-sheet")
        reset = parts.button("Reset", guard(lambda: self.bench.change(starting_rules(self.rules_type))))
        files = parts.bar(
            self.name, self.save, self.load, self.upload, parts.button("Download", guard(self._download)), reset
        )
        grid = self.controls.grid(self.rules_type.fields().values())
        self.follow(self.bench, self._refresh)
        return parts.frame(self.title, [], files, self.surface, grid, self._sheet)

    def _refresh(self) -> None:
        self._draft = {}
        self.controls.show(dict(self.bench.rules))
        self._show_sheet()
        self._tell()
        self.touched()

    def _tell(self, *notes: str) -> None:
        parts.offer(self.load, list(self._files()))
        self.surface.html = render("notes.html", notes=notes) + self.still()
        self.surface.status = {}

    def _moved(self, name: str, value: Any) -> None:
        self._draft[name] = value
        self.bench.change(self.bench.rules.with_changes(**self._draft))

    # The card list

    def _rows(self) -> tuple[str, list[Any]]:
        rules = self.bench.rules
        name = next((name for name, field in rules.fields().items() if field.kind == "rows"), "")
        return name, list(getattr(rules, name, ()))

    def _show_sheet(self) -> None:
        name, rows = self._rows()
        fields = list(rows[0].fields().values()) if rows else []
        numbers = [field for field in fields if field.kind == "whole"]
        labels = [fields[0].setting.show(getattr(row, fields[0].name)) for row in rows]
        if labels != self._layout:
            self._layout, self.cells = labels, {}
            headings = [self.rules_type.fields()[name].label, *(field.label for field in numbers)] if rows else []
            children = [widgets.HTML(Markup("<b>{}</b>").format(heading)) for heading in headings]
            for index, label in enumerate(labels):
                children.append(widgets.HTML(Markup.escape(label)))
                for field in numbers:
                    cell = widgets.IntText(getattr(rows[index], field.name), tooltip=f"{label}: {field.label}")
                    edit = self.surface.guard(partial(self._edit, index, field.name))
                    children.append(self.cells.setdefault((index, field.name), parts.on_value(cell, edit)))
            self._sheet.children = children
            self._sheet.layout.grid_template_columns = f"repeat({len(headings)}, auto)"
        for (index, column), cell in self.cells.items():
            cell.value = getattr(rows[index], column)

    def _edit(self, index: int, column: str, value: int) -> None:
        name, rows = self._rows()
        if getattr(rows[index], column) != value:
            rows[index] = rows[index].with_changes(**{column: value})
            self._moved(name, tuple(rows))
        else:
            self.surface.status = {}

    # Files

    def _files(self) -> dict[str, Path]:
        folder = workbook_folder("data", self.rules_type.game)
        sheets = {path.name: path for path in sorted(folder.glob("*")) if path.suffix.lower() in SHEETS}
        return saved_versions(self.rules_type) | (sheets if self.rules_type.sheet else {})

    def _load(self, name: str) -> None:
        self._read(self._files()[name])

    def _receive(self, name: str, content: bytes) -> None:
        with parts.scratch_file(name) as path:
            path.write_bytes(content)
            self._read(path)

    def _read(self, path: Path) -> None:
        if path.suffix.lower() == ".toml":
            rules, notes = self.rules_type.load(path), [f"Loaded {path.name}."]
        else:
            notes = describe_sheet(path, self.rules_type)
            rules = self.bench.rules.with_changes(**{self.rules_type.sheet: path})
        self.bench.change(rules)
        self._tell(*notes)

    def _save(self) -> None:
        path, confirmed = version_path(self.rules_type, self.name.value), self._may_replace
        self._may_replace, self.save.description = None, "Save"
        if path.exists() and path != confirmed:
            self._may_replace, self.save.description = path, "Replace it"
            raise InputError(f"{path.name} exists already. Replace it (its comments stay), or type another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
        self.bench.rules.save(path, overwrite=path == confirmed, name=self.name.value.strip())
        self.bench.change(self.bench.rules)  # so that every panel's presets list it
        self._tell(f"Saved as {path.relative_to(home()).as_posix()}. Every notebook now has it among its presets.")

    def _download(self) -> None:
        name = version_path(self.rules_type, self.name.value or self.rules_type.game).name
        with parts.scratch_file(name) as path:
            self.bench.rules.save(path, name=self.name.value.strip())
            self.surface.download(name, path.read_bytes())
