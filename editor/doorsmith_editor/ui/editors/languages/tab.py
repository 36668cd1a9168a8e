"""The Languages tab: adding a language, its progress, and translating its texts."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QHeaderView, QLineEdit, QProgressBar, QPushButton, QTreeView, QWidget

from doorsmith.core.problems import InputError
from doorsmith.model.schema.base import RefersTo
from doorsmith_editor.languages.gather import gather_texts
from doorsmith_editor.languages.language_files import language_paths, read_language
from doorsmith_editor.languages.locales import own_name
from doorsmith_editor.languages.po_file import Entry, Key, PoFile
from doorsmith_editor.languages.review import Status, describe_progress, progress_of
from doorsmith_editor.project.edits import language_edits
from doorsmith_editor.ui.editors.languages.add_language import AddLanguageField
from doorsmith_editor.ui.editors.languages.table import Row, TextTable
from doorsmith_editor.ui.editors.languages.translation_form import TranslationForm
from doorsmith_editor.ui.forms.fields.pickers import FilePicker
from doorsmith_editor.ui.forms.names.scope import FieldScope
from doorsmith_editor.ui.state.navigation import go_to
from doorsmith_editor.ui.state.session import Session
from doorsmith_editor.ui.widgets.basic import column, empty_note, label, named, row

_FILTERS: dict[str, tuple[Status, ...]] = {
    "All texts": ("missing", "changed", "broken", "done", "optional"),
    "Still to do": ("missing", "changed", "broken"),
    "Not translated": ("missing",),
    "Needing review": ("changed",),
    "Broken": ("broken",),
}
_NO_LANGUAGES = (
    "The game is only in {}. Add a language above, and translate it here,\n"
    "or give its file in the folder languages to a translator."
)
_SHOWN_BY_ROWS = ("missing-translation", "fuzzy-translation", "translation-braces", "translation-plural", "bad-po")


class LanguagesTab(QWidget):
    """It lists the game's texts as they are now. The first edit brings the file up to date with them."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setWindowTitle("Languages")
        self._session = session
        self._path = ""
        self._po: PoFile | None = None
        self._rows: list[Row] = []
        self._key: Key | None = None
        self._is_listing = False
        self.language = named(QComboBox(), "Language")
        self.language.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setFixedSize(90, 8)
        self.summary = label("", "dim")
        self.update_file = QPushButton("Update the file")
        self.update_file.setToolTip("Write the game's new and changed texts into the file, for a translator")
        self.add = AddLanguageField()
        self.search = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search texts")
        self.filter = named(QComboBox(), "Show")
        self.filter.addItems(list(_FILTERS))
        self.font_caption = label("Font", "dim")
        self.font_picker = named(FilePicker(FieldScope(session), RefersTo("font"), "The game's own"), "Language font")
        self.font_picker.setToolTip("A font for this language, if the game's own lacks its letters")
        self.font_picker.setFixedWidth(180)
        self.warnings = label("", "warning", wrap=True)
        self.table = TextTable()
        self.view = self._make_view()
        self._empty = empty_note(self.view, "")
        self.form = TranslationForm()
        top = row(self.language, self.progress, self.summary, self.add, spacing=10)
        top.insertStretch(3, 1)
        second = row(self.filter, self.search, self.font_caption, self.font_picker, self.update_file, spacing=10)
        rows = (top, second, self.warnings, self.view, self.form)
        self.setLayout(layout := column(*rows, spacing=8, margins=(12, 10, 12, 12)))
        layout.setStretch(3, 1)
        self.language.activated.connect(lambda index: self.show_language(self.language.itemData(index)))
        self.update_file.clicked.connect(lambda: self._add_language(self._po.code if self._po else ""))
        self.add.chosen.connect(self._add_language)
        self.search.textChanged.connect(self._filter_afresh)
        self.filter.activated.connect(self._filter_afresh)
        self.font_picker.edited.connect(self._set_font)
        self.form.edited.connect(self._set_entry)
        self.form.finished.connect(self._select_next)
        self.form.go_to.clicked.connect(self._go_to_text)
        session.edit_finished.connect(self._reload)
        session.problems_changed.connect(self._show_warnings)

    def show_language(self, path: str) -> None:
        self.form.commit()
        self._path = path
        self._reload()

    def show_problem(self, path: str, where: str) -> None:
        """Select the text at a line of the file, or with no line the first that is still to do."""
        self.search.clear()
        self.filter.setCurrentIndex(0)
        self.show_language(path)
        if self._po:
            lines = read_language(self._session.project.files, path).lines
            at_line = (each for each in self._rows if f"line {lines.get(each.text.key)}" == where)
            to_do = (each for each in self._rows if each.status in _FILTERS["Still to do"])
            if found := next(at_line, None) or next(to_do, None):
                self._key = found.text.key
                self._list_rows()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._reload()

    def _make_view(self) -> QTreeView:
        view = named(QTreeView(rootIsDecorated=False, uniformRowHeights=True, allColumnsShowFocus=True), "Texts")
        view.setModel(self.table)
        view.setTextElideMode(Qt.TextElideMode.ElideRight)
        header = view.header()
        header.setStretchLastSection(False)
        for index in (0, 1):
            header.setSectionResizeMode(index, QHeaderView.ResizeMode.Stretch)
        view.selectionModel().currentRowChanged.connect(self._on_row_picked)
        view.activated.connect(lambda: self.form.focus_first_field())
        return view

    def _reload(self) -> None:
        if not self.isVisible():
            return
        project = self._session.project
        paths = language_paths(project.files)
        if self._path not in paths.values():
            self._path = next(iter(paths.values()), "")
        self.language.clear()
        for code, path in paths.items():
            self.language.addItem(f"{own_name(code)} · {code}", path)
        self.language.setCurrentIndex(self.language.findData(self._path))
        self._po, self._rows = None, []
        self._empty.setText(_NO_LANGUAGES.format(own_name(project.game.model.language)))
        try:
            if self._path:
                self._read_rows()
        except InputError as error:
            self._empty.setText(f"This file cannot be read. Mend it in a text editor.\n{error}")
        self.language.setVisible(bool(paths))
        for widget in (self.progress, self.summary, self.update_file, self.filter, self.search):
            widget.setVisible(self._po is not None)
        self.font_caption.setVisible(self._po is not None)
        self.font_picker.setVisible(self._po is not None)
        self.font_picker.show_value(project.game.model.language_fonts.get(self._po.code if self._po else ""))
        self._list_rows()
        self._show_warnings()

    def _read_rows(self) -> None:
        project = self._session.project
        self._po = po = language_edits.up_to_date(project, self._path)
        texts = [text for text in gather_texts(project) if text.key in po.live]
        by_status = progress_of(texts, po, project.game.model.language)
        statuses = {text.key: status for status, found in by_status.items() for text in found}
        self._rows = [Row(text, po.live[text.key], statuses[text.key]) for text in texts]
        self.progress.setMaximum(max(1, len(texts) - len(by_status["optional"])))
        self.progress.setValue(len(by_status["done"]))
        self.summary.setText(describe_progress(by_status).capitalize())
        self.update_file.setEnabled(read_language(project.files, self._path) != po)
        self._empty.setText("No text fits.")

    def _filter_afresh(self) -> None:
        self.form.commit()
        self._list_rows(keeps_current=False)

    def _list_rows(self, keeps_current: bool = True) -> None:
        """The text in hand stays listed when an edit takes it out of the filter."""
        statuses, words = _FILTERS[self.filter.currentText()], self.search.text().strip()
        kept = self._key if keeps_current else None
        rows = [
            each for each in self._rows if each.text.key == kept or (each.status in statuses and each.matches(words))
        ]
        at = next((index for index, each in enumerate(rows) if each.text.key == self._key), 0)
        self._is_listing = True
        self.table.show_rows(rows)
        self.view.setCurrentIndex(self.table.index(at, 0))
        self._is_listing = False
        self._empty.setVisible(not rows)
        self.view.setHeaderHidden(not rows)
        self._show_current()

    def _on_row_picked(self) -> None:
        if not self._is_listing:
            self._show_current()

    def _show_current(self) -> None:
        at = self.view.currentIndex().row()
        current = self.table.rows[at] if at >= 0 else None
        self._key = current.text.key if current else None
        self.form.show_row(current, self._po)

    def _select_next(self) -> None:
        if (following := self.table.index(self.view.currentIndex().row() + 1, 0)).isValid():
            self.view.setCurrentIndex(following)
        self.form.focus_first_field()

    def _show_warnings(self) -> None:
        found = [each for each in self._session.problems if each.file == self._path and each.code not in _SHOWN_BY_ROWS]
        self.warnings.setText("\n".join(f"{each.message[:1].upper()}{each.message[1:]}." for each in found))
        self.warnings.setVisible(bool(found))

    def _add_language(self, typed: str) -> None:
        with self._session.attempt():
            code = language_edits.language_code(typed)
            self.show_language(language_edits.update_language(self._session.document, code))

    def _set_entry(self, entry: Entry) -> None:
        with self._session.attempt():
            language_edits.set_translation(self._session.document, self._path, entry)

    def _set_font(self, font: str | None) -> None:
        if self._po:
            with self._session.attempt():
                language_edits.set_language_font(self._session.document, self._po.code, font)

    def _go_to_text(self) -> None:
        if self.form.row:
            use = self.form.row.text.uses[0]
            if not go_to(self._session, use.file, use.where, use.subject):
                self._session.notify(f"That is in {use.file}, {use.where}.")
