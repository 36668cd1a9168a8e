"""An export's banks and assets, downloaded as they are needed."""

from collections.abc import Iterator, Sequence

from doorsmith.backends.web.page_api import PageFiles
from doorsmith.core.problems import InputError, Problem


class WebFiles:
    """The `ExportFiles` of a game on a server."""

    def __init__(self, page: PageFiles) -> None:
        self._page = page

    def read(self, file: str, shown_as: str) -> bytes:
        if (data := self._page.read(file)) is None:
            raise self._download_error(file, shown_as)
        return data.to_bytes()

    def download(self, files: Sequence[str]) -> Iterator[float]:
        page = self._page
        for file in files:
            page.request(file)
        total = sum(map(page.size, files))
        while missing := sum(map(page.missingBytes, files)):
            if failed := next((file for file in files if page.failure(file)), None):
                raise self._download_error(failed, failed)
            yield max(0, 1 - missing / max(1, total))

    def reject(self, file: str) -> str:
        self._page.forget(file)
        return "try again, to download it afresh"

    def _download_error(self, file: str, shown_as: str) -> InputError:
        return InputError(Problem("download-failed", shown_as, "", f"the download failed: {self._page.failure(file)}"))
