"""Glewlwyd, the OpenID Connect server that Debian packages, on loopback with a database of its own."""

import sqlite3
import subprocess
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx2
from joserfc.jwk import RSAKey

from tests.browser.harness import button, free_port
from tests.support import wait_until

SCHEMA = Path("/usr/share/dbconfig-common/data/glewlwyd/install/sqlite3")
_SCOPES = ["openid", "email", "profile"]
_PASSWORD = "a-password-for-tests"
_CONFIG = """
port={port}
bind_address="127.0.0.1"
external_url="{url}"
login_url="login.html"
static_files_path="{folder}/"
api_prefix="api"
cookie_secure=0
log_mode="console"
log_level="WARNING"
admin_scope="g_admin"
profile_scope="g_profile"
hash_algorithm="SHA512"
user_module_path="/usr/lib/glewlwyd/user"
user_middleware_module_path="{folder}"
client_module_path="/usr/lib/glewlwyd/client"
user_auth_scheme_module_path="/usr/lib/glewlwyd/scheme"
plugin_module_path="/usr/lib/glewlwyd/plugin"
static_files_mime_types=({{extension=".html", mime_type="text/html"}})
database={{type="sqlite3", path="{folder}/glewlwyd.db"}}
"""


class Glewlwyd:
    def __init__(self, folder):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.metadata_url = f"{self.url}/api/oidc/.well-known/openid-configuration"
        with closing(sqlite3.connect(folder / "glewlwyd.db")) as db:
            db.executescript(SCHEMA.read_text())
        (folder / "login.html").write_text("<p>Sign in</p>")
        (config := folder / "glewlwyd.conf").write_text(
            _CONFIG.format(port=port, url=self.url, folder=folder)
        )
        self.process = subprocess.Popen(["glewlwyd", f"--config-file={config}"])
        self._admin = httpx2.Client(base_url=f"{self.url}/api/", timeout=60, trust_env=False)

    def register(self, client_id, secret, redirect_uri):
        wait_until(self._answers)
        self._post("auth/", username="admin", password="password")  # as the schema sets it up
        for scope in _SCOPES[1:]:
            self._post("scope/", name=scope, password_required=True, password_max_age=0, scheme={})
        key = RSAKey.generate_key(2048)
        parameters = {
            "iss": f"{self.url}/api/oidc",
            "jwt-type": "rsa",
            "jwt-key-size": "256",
            "key": key.as_pem(private=True).decode(),
            "cert": key.as_pem(private=False).decode(),
            "jwks-show": True,
            "allowed-scope": _SCOPES,
            "name-claim": "mandatory",
            "email-claim": "mandatory",
            **dict.fromkeys(["access-token-duration", "refresh-token-duration", "code-duration"], 600),
            **{f"auth-type-{kind}-enabled": True for kind in ("code", "id-token")},
            **{
                f"auth-type-{kind}-enabled": False
                for kind in ("token", "none", "password", "client", "refresh")
            },
        }
        self._post("mod/plugin/", module="oidc", name="oidc", display_name="OIDC", parameters=parameters)
        self._post(
            "client/",
            client_id=client_id,
            confidential=True,
            password=secret,
            redirect_uri=[redirect_uri],
            authorization_type=["code"],
            token_endpoint_auth_method=["client_secret_basic"],
            scope=[],
        )

    def sign_in(self, page, name, address):
        """Makes the account, and from xval's door does what Glewlwyd's own login page would."""
        account = {"username": address, "password": _PASSWORD}
        self._post("user/", **account, name=name, email=address, scope=[*_SCOPES, "g_profile"])
        button(page, "Sign in").click()
        page.wait_for_url(f"{self.url}/**")
        asked = {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}
        assert page.request.post(f"{self.url}/api/auth/", data=account).ok
        grant = f"{self.url}/api/auth/grant/{asked['client_id']}"
        assert page.request.put(grant, data={"scope": asked["scope"]}).ok
        page.goto(f"{asked['callback_url']}&g_continue")

    def stop(self):
        self._admin.close()
        self.process.kill()
        self.process.wait()

    def _post(self, path, **body):
        reply = self._admin.post(path, json=body)
        assert reply.is_success, (path, reply.status_code, reply.text)

    def _answers(self):
        assert self.process.poll() is None
        with suppress(httpx2.TransportError):
            return self._admin.get(f"{self.url}/config").is_success
