"""The chapters that the error index leads to, and the fix that many of its entries share."""

from listenerlab.catalogue.log_lines.records import Chapter

TWO_CONNECTIONS = Chapter("Two connections", "01-two-connections.ipynb")
FOUR_SETTINGS = Chapter("Four settings", "02-four-settings.ipynb")
DOCKER = Chapter("Docker", "03-docker.ipynb")
CLOUD = Chapter("The cloud", "04-cloud.ipynb")
PROXIES = Chapter("Proxies and tunnels", "05-proxies.ipynb")
TROUBLESHOOTING = Chapter("Troubleshooting", "06-troubleshooting.ipynb")
THREE_BROKERS = Chapter("Three brokers", "07-three-brokers.ipynb")
SSL = Chapter("SSL", "09-ssl.ipynb")
LETS_ENCRYPT = Chapter("Let's Encrypt", "10-lets-encrypt.ipynb")
AUTHENTICATION = Chapter("Authentication", "11-authentication.ipynb")
KUBERNETES = Chapter("Kubernetes", "11e-kubernetes.ipynb")

ANOTHER_LISTENER = (
    "Bootstrap at a listener whose advertised address this client can reach. If there is none, add "
    "one, and leave the present one to those who use it."
)
