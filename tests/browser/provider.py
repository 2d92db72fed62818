"""An OpenID Connect provider on this machine, which signs in whoever `user` names."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = RSAKey.generate_key(2048, auto_kid=True)
        self.user = self.nonce = None
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def secrets(self, app_url):
        return f"""[auth]
redirect_uri = "{app_url}/oauth2callback"
cookie_secret = "{"test" * 10}"
client_id = "mldcm"
client_secret = "test"
server_metadata_url = "{self.url}/metadata"
"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, url = urlsplit(self.path), self.server.url
        if address.path == "/authorize":
            query = dict(parse_qsl(address.query))
            self.server.nonce = query["nonce"]
            back = urlencode({"code": "granted", "state": query["state"]})
            self.send_response(302)
            self.send_header("Location", f"{query['redirect_uri']}?{back}")
            self.end_headers()
        elif address.path == "/keys":
            self.reply(keys=[self.server.key.as_dict(private=False)])
        else:
            self.reply(
                issuer=url,
                authorization_endpoint=f"{url}/authorize",
                token_endpoint=f"{url}/token",
                jwks_uri=f"{url}/keys",
            )

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        provider, now = self.server, int(time.time())
        claims = {"iss": provider.url, "aud": "mldcm", "iat": now, "exp": now + 600}
        claims |= {"sub": provider.user, "name": provider.user, "nonce": provider.nonce}
        token = jwt.encode({"alg": "RS256", "kid": provider.key.kid}, claims, provider.key)
        self.reply(access_token="test", token_type="Bearer", id_token=token)

    def reply(self, **body):
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
