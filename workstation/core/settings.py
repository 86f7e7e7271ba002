"""The user's choices that the window and the command share."""

import json
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

from workstation.core.errors import WorkstationError
from workstation.core.files import replacing
from workstation.core.paths import user_folder


@dataclass(frozen=True)
class Settings:
    """`logo` is a path; `filter` the SHA-256 of the active filter."""

    examiner: str = ""
    lab: str = ""
    logo: str = ""
    filter: str = ""


def _file() -> Path:
    return user_folder() / "settings.json"


def load_settings() -> Settings:
    try:
        stored = json.loads(_file().read_bytes())
        return Settings(**{field.name: str(stored[field.name]) for field in fields(Settings) if field.name in stored})
    except FileNotFoundError:
        return Settings()
    except (OSError, ValueError, TypeError) as error:
        raise WorkstationError(f"The settings in {_file()} cannot be read. Mend or delete that file.") from error


def change_settings(**changes: str) -> None:
    settings = replace(load_settings(), **changes)
    with replacing(_file(), make_folder=True) as unfinished:
        unfinished.write_text(json.dumps(asdict(settings), indent=1))
