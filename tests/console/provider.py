"""A small OpenID provider on loopback. It signs in whoever `claims` describes, and checks the client and PKCE."""

import json
import time
from base64 import b64encode, urlsafe_b64encode
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import ECKey

CLIENT, SECRET = "anchorwatch", "a-secret-for-tests"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = self.signing_key = ECKey.generate_key("P-256", {"kid": "one"})
        self.claims, self.userinfo, self.asked = {}, {}, {}

    def id_token(self):
        now = int(time.time())
        usual = {"iss": self.url, "aud": CLIENT, "iat": now, "exp": now + 300, "nonce": self.asked["nonce"]}
        return jwt.encode({"alg": "ES256", "kid": "one"}, usual | self.claims, self.signing_key)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, address = self.server, urlsplit(self.path)
        if address.path == "/authorize":
            provider.asked = asked = dict(parse_qsl(address.query))
            self.reply(302, {}, f"{asked['redirect_uri']}?{urlencode({'code': 'granted', 'state': asked['state']})}")
        elif address.path == "/keys":
            self.reply(200, {"keys": [provider.key.as_dict(private=False)]})
        elif address.path == "/userinfo":
            self.reply(200, {"sub": provider.claims["sub"]} | provider.userinfo)
        else:
            routes = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
            urls = {name: f"{provider.url}/{to}" for name, to in (routes | {"userinfo_endpoint": "userinfo"}).items()}
            self.reply(200, {"issuer": provider.url, "id_token_signing_alg_values_supported": ["ES256"], **urls})

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        challenge = urlsafe_b64encode(sha256(sent["code_verifier"].encode()).digest()).rstrip(b"=").decode()
        client = f"Basic {b64encode(f'{CLIENT}:{SECRET}'.encode()).decode()}"
        if (challenge, self.headers["Authorization"]) != (self.server.asked["code_challenge"], client):
            self.reply(400, {"error": "invalid_grant"})
        else:
            self.reply(200, {"access_token": "token", "token_type": "Bearer", "id_token": self.server.id_token()})

    def reply(self, status, body, location=""):
        self.send_response(status)
        self.send_header("Location" if location else "Content-Type", location or "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
