"""A loopback OpenID Connect provider that signs in whoever `user` describes."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey


def sign_in_variables(metadata_url, app_url):
    return {
        "XVAL_OIDC_SERVER_METADATA_URL": metadata_url,
        "XVAL_OIDC_CLIENT_ID": "xval",
        "XVAL_OIDC_CLIENT_SECRET": "client-secret",
        "XVAL_OIDC_REDIRECT_URI": f"{app_url}/oauth2callback",
        "XVAL_OIDC_COOKIE_SECRET": "a-cookie-secret-of-thirty-two-bytes-or-more",
        "XVAL_ALLOWED": "paper.example",
        "XVAL_ADMINS": "it@paper.example",
    }


class IdentityProvider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://localhost:{self.server_port}"
        self.key = RSAKey.generate_key(2048, auto_kid=True)
        self.user, self.request = {}, {}
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, address = self.server, urlsplit(self.path)
        if address.path == "/authorize":
            request = provider.request = dict(parse_qsl(address.query))
            back = f"{request['redirect_uri']}?{urlencode({'code': 'code', 'state': request['state']})}"
            return self._send({}, 302, {"location": back})
        if address.path == "/keys":
            return self._send({"keys": [provider.key.as_dict(private=False)]})
        endpoints = {
            "authorization_endpoint": "/authorize",
            "token_endpoint": "/token",
            "jwks_uri": "/keys",
            "issuer": "",
        }
        self._send({name: provider.url + path for name, path in endpoints.items()})

    def do_POST(self):
        provider, issued = self.server, int(time.time())
        self.rfile.read(int(self.headers["content-length"]))
        claims = {"iss": provider.url, "sub": "user", "iat": issued, "exp": issued + 600, **provider.user}
        claims |= {"aud": provider.request["client_id"], "nonce": provider.request["nonce"]}
        id_token = jwt.encode({"alg": "RS256", "kid": provider.key.kid}, claims, provider.key)
        self._send({"access_token": "token", "token_type": "Bearer", "id_token": id_token})

    def _send(self, body, status=200, headers=None):
        self.send_response(status)
        for name, value in {"content-type": "application/json", **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
