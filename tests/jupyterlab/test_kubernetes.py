"""The Kubernetes chapter, as a reader works it."""

import pytest

from jupyterlab_driver import sees

pytestmark = [pytest.mark.lab, pytest.mark.thorough]

CHAPTER, WIDGET = "book/11e-kubernetes.ipynb", "KubernetesWidget(\n"
WHOLE_RUN = 480_000


@pytest.mark.timeout(1200)
def test_run_all_works_twice_and_the_widget_then_starts_the_cluster_again(lab):
    notebook = lab.open(CHAPTER)
    for _ in range(2):
        notebook.run_all(WHOLE_RUN)
    widget = notebook.cell(WIDGET)
    sees(widget, "Observed from laptop: ok")
    widget.get_by_role("combobox", name="EXTERNAL advertises").select_option("$(HOST_IP):30094")
    sees(widget, "Predicted from laptop: wrong-broker")
    sees(widget, "Not applied yet")
    widget.get_by_role("button", name="Apply", exact=True).click()
    sees(widget, "Observed from laptop: wrong-broker", WHOLE_RUN)
