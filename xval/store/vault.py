"""Seals API keys with AES-256-GCM, under a master key that is never in the database."""

import hashlib
import os
import secrets
from pathlib import Path

from filelock import FileLock

_NONCE_BYTES = 12


class Vault:
    """A sealed key opens only for the person and the provider that it was sealed for."""

    def __init__(self, folder: Path) -> None:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        secret = os.environ.get("XVAL_MASTER_KEY") or _secret_in(folder / "master.key")
        self._cipher = AESGCM(hashlib.sha256(secret.encode()).digest())

    def seal(self, key: str, person: str, provider: str) -> bytes:
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, key.encode(), f"{provider} {person}".encode())

    def open(self, sealed: bytes, person: str, provider: str) -> str | None:
        """None under another master key, as after a restore on another machine."""
        from cryptography.exceptions import InvalidTag

        nonce, body = sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:]
        try:
            return self._cipher.decrypt(nonce, body, f"{provider} {person}".encode()).decode()
        except InvalidTag:
            return None


def _secret_in(path: Path) -> str:
    with FileLock(f"{path}.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_hex(32))
        return path.read_text()
