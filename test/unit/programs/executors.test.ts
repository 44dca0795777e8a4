import { verdictTable } from "../../support/guard.ts";

verdictTable({
  "files.unsaved": [
    'Rscript -e \'unlink(c("dist", "data"), recursive = TRUE)\'',
    'rm -rf "$(python3 -c \'print("notes")\')"',
    'rm -rf "$(npm config get cache)/../Documents"',
    "uv --directory src run rm app.ts",
    "op run --env-file=.env -- rm -rf notes",
    "doppler run --command 'rm -rf notes'",
    "npm create vite@latest . -- --template react --overwrite",
    "rails new . --force",
  ],
  "secrets.show": [
    "npx dotenv-cli -e .env -- printenv API_KEY",
    "dotenv -p API_KEY",
    "npx @dotenvx/dotenvx get",
    "dotenvx run -f .env.production -- sh -c 'echo $API_KEY'",
    "direnv dotenv",
  ],
  pass: [
    'Rscript -e \'unlink("build", TRUE); unlink("notes"); cat("unlink(\\"data\\", TRUE)")\'',
    'osascript -e \'display notification "do shell script \\"rm -r notes\\""\'',
    'rm -rf "$(npm config get cache)/_npx" "$(yarn cache dir)" "$(python3 -m pip cache dir)" $(go env GOCACHE)',
    'rm -rf "$(poetry env info -p)" "$(brew --cache)"',
    'rm -rf "$(node -p \'require("os").tmpdir()\')/shop-e2e"',
    "uv sync && uv venv --clear .venv",
    "dotenv -e .env -- npm test",
    "dotenvx run -- npm test",
    "dotenvx set NAME value",
    "doppler run -- npm test",
    "npm create vite@latest web -- --overwrite",
  ],
});
