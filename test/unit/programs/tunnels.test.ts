import { verdictTable } from "../../support/guard.ts";

verdictTable({
  "secrets.send": [
    "python3 -m http.server & ngrok http 8000",
    "cloudflared tunnel --url http://localhost:9000 & python3 -m http.server 9000 --bind 127.0.0.1",
  ],
  "infra.privacy": [
    "ngrok tcp 5432",
    "ngrok tcp --remote-addr tunnel.example.com:20000 5432",
    "ngrok tcp --region eu localhost:22",
    "cd && python3 -m http.server",
  ],
  pass: [
    "python3 -m http.server 8000",
    "python3 -m http.server --bind 127.0.0.1 --directory ~",
    "python3 -m http.server --directory dist & ngrok http 8000",
    "python3 -m http.server 8000 & ngrok http 3000",
    "ngrok tcp 22 --help",
    "cd && npx http-server --version",
  ],
});
