import os
import shutil

import click


@click.command("down")
@click.option("--engine", "and_engine", is_flag=True, help="Stop the private engine as well.")
@click.option("--all", "everything", is_flag=True, help="Remove the images and downloads too.")
def command(and_engine: bool, everything: bool) -> None:
    """Remove the lab's containers, networks and volumes, and nothing else."""
    from listenerlab.stack import cleanup, engine, image, private_engine
    from listenerlab.stack.paths import CACHE

    found = engine.find()
    if found is None and private_engine.was_killed():  # Its containers may have outlived it.
        found = engine.ensure()
    if found is None:
        click.echo("No Docker engine answers this user, so no stack has been removed.")
    else:
        count = cleanup.remove(found) + cleanup.remove_trials(found)
        click.echo(f"Removed {count} containers, networks and volumes.")
        if everything and not found.is_private:
            image.remove_all(found)
            click.echo("Removed the images.")
    # The private engine may be there whichever engine has answered.
    if (and_engine or everything) and private_engine.DATA.exists():
        if os.geteuid() != 0:
            click.echo("The private engine is root's. Run this again with sudo to reach it.")
        else:
            private_engine.stop()
            if everything:
                private_engine.erase()
            click.echo(f"{'Removed' if everything else 'Stopped'} the private engine.")
    if everything:
        shutil.rmtree(CACHE, ignore_errors=True)
        click.echo("Removed the downloads.")
