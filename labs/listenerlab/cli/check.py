"""`listenerlab check`: who can connect, from the file alone."""

import atexit
import gc
import sys
from typing import TYPE_CHECKING, Any

import click

from listenerlab.errors import BadInput

if TYPE_CHECKING:
    from listenerlab.check import Report
    from listenerlab.deployment import Deployment
    from listenerlab.fixes.fix import Fix

_READING = (
    *("profiles", "kafka_version", "dialect", "docker", "clients"),
    *("namespace", "port_forwards"),
)


@click.command("check", short_help="Predict from configuration files who can connect.")
@click.argument("files", metavar="FILE...", nargs=-1)
@click.option("--each", is_flag=True, help="Find the Kafka files under each path, and check each.")
@click.option(
    "--from", "place", metavar="PLACE", help="host, remote, service:NAME or pod:NAMESPACE."
)
@click.option("--bootstrap", metavar="HOST:PORT", help="What the client at PLACE dials first.")
@click.option(
    "--client",
    "clients",
    metavar="PLACE=FILE",
    multiple=True,
    help="An application's own settings, such as service:app=application.yml.",
)
@click.option(
    "--security-protocol",
    metavar="NAME",
    help="What the client speaks. Unless given: PLAINTEXT with --from, or else what each "
    "listener does.",
)
@click.option(
    "--host-address", metavar="HOST", help="The broker's machine or a node, as remote sees it."
)
@click.option(
    "--port-forward",
    "port_forwards",
    metavar="'TARGET PORTS'",
    multiple=True,
    help="A kubectl port-forward on the host, such as 'svc/kafka 9092:9092'.",
)
@click.option("--namespace", "-n", metavar="NAME", help="Where manifests without one are applied.")
@click.option("--docker", metavar="KIND", help="What runs the containers: desktop or engine.")
@click.option("--kafka-version", metavar="X.Y", help="Use this version's rules, whatever the tag.")
@click.option(
    "--dialect", metavar="NAME", help="What an unknown image is built on, such as apache."
)
@click.option(
    "--profile", "profiles", metavar="NAME", multiple=True, help="A Compose profile to enable."
)
@click.option("--ignore", metavar="CODE", multiple=True, help="Leave out findings with this code.")
@click.option("--explain", metavar="CODE", help="Explain a finding's code, and check nothing.")
@click.option("--fix", is_flag=True, help="Apply the diffs to the files.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("--sarif", is_flag=True, help="Print SARIF 2.1.0.")
def command(
    files: tuple[str, ...],
    each: bool,
    explain: str | None,
    fix: bool,
    as_json: bool,
    sarif: bool,
    **options: Any,
) -> None:
    """Predict from configuration files who can connect.

    A FILE is a Compose file, a Kubernetes manifest or a folder of them, a script with `docker run`,
    a GitHub or GitLab CI file, the output of `docker inspect`, or a broker's server.properties or
    env file. It is known by its content, and - is standard input. Nothing is run, no connection is
    made, and only --fix changes a file.

    \b
      listenerlab check compose.yaml
      listenerlab check compose.yaml --from service:app --bootstrap kafka:9092
      listenerlab check server.properties run.sh
      helm template bus ./chart | listenerlab check -
      listenerlab check --each .

    Exit status: 0 all is well, 1 a fault, 2 unusable input, 3 cannot tell (not with --each).
    """
    # This process makes little garbage. Looking for it, and at exit too, is a tenth of its time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)

    from listenerlab.check import check
    from listenerlab.check.silence import known_code
    from listenerlab.views import report as view

    if explain is not None:
        click.echo(view.explanation(known_code(explain)))
        return
    _check_usage(files, each, as_json and sarif, options)
    reading = {name: options.pop(name) for name in _READING}
    fixed: list[Fix] = []

    def judged(deployment: "Deployment") -> "Report":
        if not fix:
            return check(deployment, **options)
        from listenerlab.check.mending import mend

        mended = mend(deployment, lambda edited: check(edited, **options))
        fixed.extend(mended.fixes)
        return mended.report

    if each:
        from listenerlab.check.each import as_json as each_as_json
        from listenerlab.check.each import check_each

        results = list(check_each(files or ["."], judged, options["ignore"], **reading))
        reports = [result.report for result in results]
        status = int(any(report.exit_status == 1 for report in reports))
        output = each_as_json(results) if as_json else view.render_each(results, fixed)
    else:
        reports = [report := judged(_read(files, reading))]
        status = report.exit_status
        output = report.to_json() if as_json else view.render(report, fixed)
    if sarif:
        from listenerlab.views.sarif import render

        output = render(finding for report in reports for finding in report.findings)
    encoding = sys.stdout.encoding or "utf-8"
    click.echo(output.encode(encoding, "backslashreplace").decode(encoding))
    sys.exit(status)


def _check_usage(files: tuple[str, ...], each: bool, two_formats: bool, options: Any) -> None:
    if not files and not each:
        raise BadInput("No file was given.", "Try `listenerlab check compose.yaml`, or --each.")
    if two_formats:
        raise BadInput("--json and --sarif are two formats.", "Choose one.")
    of_one = ("place", "bootstrap", "clients", "port_forwards")
    if each and (any(options[name] for name in of_one) or "-" in files):
        raise BadInput(
            "--from, --bootstrap, --client, --port-forward and standard input are for one project.",
            "Leave out --each, and name that project's file.",
        )


def _read(files: tuple[str, ...], reading: dict[str, Any]) -> "Deployment":
    from listenerlab.readers.decoding import MAX_BYTES
    from listenerlab.readers.files import read_file

    stdin = sys.stdin.buffer.read(MAX_BYTES + 1) if "-" in files else None
    deployment = read_file(*files, stdin=stdin, **reading)
    if deployment.layout.kind != "host" or stdin is not None:
        return deployment
    from listenerlab.readers.repository import in_its_container

    return in_its_container(deployment, **reading)
