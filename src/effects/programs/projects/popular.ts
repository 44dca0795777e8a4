// The packages that many people use, by registry.
import { npmHighImpact, npmTopDependents } from "npm-high-impact";

export interface Popular {
  /** Used widely enough to be trusted, however they are spelt. */
  readonly known: readonly string[];
  /** Typed so often that a slip is worth lying in wait for. */
  readonly famous: readonly string[];
}

const FAMOUS_ON_NPM = 1500;

/** No offline list of PyPI's is kept up, so this has only names that most Python programmers know. */
const FAMOUS_ON_PYPI = `
  aiohttp alembic anthropic asyncpg attrs bcrypt beautifulsoup4 black boto3 botocore celery certifi charset-normalizer click
  colorama coverage cryptography datasets django djangorestframework docker fastapi flake8 flask grpcio gunicorn httpx
  huggingface-hub isort jinja2 jsonschema jupyter keras kubernetes langchain markdown matplotlib networkx numpy openai
  opencv-python openpyxl packaging pandas paramiko pillow playwright plotly polars pre-commit protobuf psutil psycopg2
  psycopg2-binary pyarrow pycryptodome pydantic pygame pygments pyinstaller pyjwt pylint pymongo pymysql pyopenssl pytest
  pytest-asyncio pytest-cov python-dateutil python-dotenv pyyaml redis requests scikit-learn scipy scrapy seaborn selenium
  setuptools simplejson sphinx sqlalchemy starlette streamlit tensorflow termcolor torch torchvision transformers typer
  typing-extensions urllib3 uvicorn virtualenv websockets werkzeug wheel xgboost`;

/** Real projects that are one slip from one of those. */
const BESIDE_THEM = "aredis cattrs grequests pyaml pygam pymssql scapy unicorn";

export function popularIn(registry: string): Popular {
  if (registry === "npm") return { known: npmHighImpact, famous: npmTopDependents.slice(0, FAMOUS_ON_NPM) };
  const famous = FAMOUS_ON_PYPI.trim().split(/\s+/);
  return { known: [...famous, ...BESIDE_THEM.split(" ")], famous };
}
