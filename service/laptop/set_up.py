"""What the files that are double-clicked run: it installs what is missing, and starts Tablelog.

It runs before anything is installed, so it imports only the standard library.
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

FOLDER = Path(__file__).resolve().parents[2]
ENVIRONMENT = FOLDER / ".venv-start"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

_SETTING_UP = """Setting Tablelog up. This needs the internet, and takes a few minutes, once.
Tablelog를 설치합니다. 인터넷이 필요하며, 처음 한 번만 몇 분 걸립니다."""
_OFFLINE = """Setting up failed. Check the internet connection, and start again.
설치하지 못했습니다. 인터넷 연결을 확인하고 다시 시작하세요."""
_FAILED = """Setting up failed, for the reason above. Install 64-bit Python 3.12, and start again.
위의 이유로 설치하지 못했습니다. 64비트 Python 3.12를 설치하고 다시 시작하세요."""


def _wanted() -> str:
    """Gives a mark that changes with what must be installed, the folder and its Python."""
    lists = [(FOLDER / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(repr((lists, FOLDER, sys.version_info[:2])).encode()).hexdigest()


def _install() -> None:
    venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
    pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--prefer-binary"]
    wanted = ["--constraint", "constraints.txt", "."]
    command = [str(PYTHON), "-X", "utf8", *pip, *wanted]
    subprocess.run(command, cwd=FOLDER, check=True, stderr=subprocess.PIPE)


def why_it_failed(error: OSError | subprocess.CalledProcessError) -> str:
    # pip ends on the same words when it is offline and when a package does not exist.
    said = (getattr(error, "stderr", None) or b"").decode(errors="replace") or str(error)
    return f"{said}\n{_OFFLINE if 'connection broken' in said else _FAILED}"


def main() -> int:
    stamp = ENVIRONMENT / "installed"
    if not (PYTHON.exists() and stamp.exists() and stamp.read_text() == _wanted()):
        print(_SETTING_UP, flush=True)
        try:
            _install()
        except (OSError, subprocess.CalledProcessError) as error:
            print(why_it_failed(error))
            return 1
        stamp.write_text(_wanted())
    # From this folder, Python takes the code that is here, which may be newer than the installed.
    start = [str(PYTHON), "-X", "utf8", "-m", "service.cli", "start", *sys.argv[1:]]
    with subprocess.Popen(start, cwd=FOLDER) as running:
        while True:
            try:
                return running.wait()
            except KeyboardInterrupt:
                continue  # Tablelog got it too, and is stopping.


if __name__ == "__main__":
    sys.exit(main())
