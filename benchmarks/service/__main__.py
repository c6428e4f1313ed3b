"""Throughput, latency and memory of a real `serve`, with every answer stored and audited.

python -m benchmarks.service                    answers that exact checks settle
python -m benchmarks.service --requests 20000   the same, long enough to show whether memory is flat
python -m benchmarks.service CASES.jsonl        those cases, beside the engine's own rate and verdicts

It starts its own PostgreSQL and Redis for the production setup. The callers share the machine with the service.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks.service import exact
from benchmarks.service.load import Load
from tests.installs import Install
from tests.servers import production_servers

ROOT = Path(__file__).parents[2]


@contextmanager
def installed(setup, folder, knowledge):
    folder.mkdir()
    with ExitStack() as stack:
        *servers, environment = stack.enter_context(production_servers()) if setup == "production" else [{}]
        install = stack.enter_context(Install(folder, **environment))
        install.servers = [server.process for server in servers]
        if knowledge:
            install.last_line("import", *(str(path.resolve()) for path in knowledge))
        yield install


def started(install, options):
    key = install.last_line("key", "create", "benchmark")
    if install.servers:
        install.start("worker", "--processes", "1")
        install.start("beat")
    server = install.serve("--processes", options.processes)
    load = Load(server.port, key, [*install.processes, *install.servers])
    load.send(exact.requests(300, start=10**6), options.clients)  # Until every process has loaded its models.
    return load


def measure_exact(setup, folder, options):
    with installed(setup, folder / setup, [exact.write_facts(folder)]) as install:
        load = started(install, options)
        print(f"{setup}, 1 caller: {load.send(exact.requests(200, start=2 * 10**6), 1)}")
        bodies, size = exact.requests(options.requests), -(-options.requests // 4)
        for start in range(0, len(bodies), size):
            part = load.send(bodies[start : start + size], options.clients)
            assert part.verdicts == exact.verdicts(start, len(part.verdicts)), "A verdict is wrong"
            print(f"{setup}, {options.clients} callers, up to request {start + len(part.verdicts)}: {part}", flush=True)


def measure_cases(setup, folder, options):
    cases = [json.loads(line) for line in options.cases.read_bytes().splitlines() if line.strip()]
    bodies = [json.dumps(case | {"deadline_ms": 30_000}).encode() for case in cases[:: -(-len(cases) // options.most)]]
    with installed(setup, folder / setup, options.knowledge) as install:
        load = started(install, options)
        command = [sys.executable, "-m", "benchmarks.service.engine", options.processes]
        alone = json.loads(
            subprocess.check_output(command, input=b"\n".join(bodies), env=install.environment, cwd=ROOT)
        )
        served = load.send(bodies, options.clients)
    same = sum(mine == theirs for mine, theirs in zip(served.verdicts, alone["verdicts"], strict=True))
    print(f"{setup}, the engine alone: {alone['rate']:.1f} a second, {alone['cpu_ms']:.1f} ms of CPU each")
    print(f"{setup}, {options.clients} callers: {served}")
    print(f"{setup}: {served.rate / alone['rate']:.0%} of the engine's rate; {same} of {len(bodies)} verdicts the same")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", type=Path, nargs="?")
    parser.add_argument("--knowledge", type=Path, nargs="+", default=[], help="to import for the cases")
    parser.add_argument("--most", type=int, default=300, help="cases, taken at even steps through the file")
    parser.add_argument("--requests", type=int, default=3000)
    parser.add_argument("--setup", choices=["embedded", "production"], help="(default: both)")
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--processes", default="2")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for setup in [options.setup] if options.setup else ["embedded", "production"]:
            (measure_cases if options.cases else measure_exact)(setup, Path(folder), options)


main()
