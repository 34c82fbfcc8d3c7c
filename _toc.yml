format: jb-book
root: book/index
parts:
  - caption: Listeners
    chapters:
      - file: book/00-welcome
      - file: book/01-two-connections
      - file: book/02-four-settings
      - file: book/03-docker
  - caption: Beyond one machine
    chapters:
      - file: book/04-cloud
      - file: book/05-proxies
      - file: book/06-troubleshooting
  - caption: Clusters and security
    chapters:
      - file: book/06b-by-hand
      - file: book/07-three-brokers
      - file: book/07b-cluster-faults
      - file: book/08-zookeeper
      - file: book/09-ssl
      - file: book/10-lets-encrypt
      - file: book/11-authentication
  - caption: On call
    chapters:
      - file: book/11b-your-application
      - file: book/11c-managed-brokers
      - file: book/11d-live-change
      - file: book/11e-kubernetes
  - caption: The PySpark lab
    chapters:
      - file: book/12-pyspark-consumer
      - file: book/13-pipeline
      - file: book/14-spark-cluster
      - file: book/15-two-databases
  - caption: Practice
    chapters:
      - file: book/playground
      - file: book/incidents
      - file: book/instructors
  - caption: Reference
    chapters:
      - file: book/reference/errors
      - file: book/reference/explain
      - file: book/reference/doctor
      - file: book/reference/pipeline
      - file: book/reference/check
      - file: book/reference/rules
      - file: book/reference/cheat-sheet
      - file: book/reference/recipes
      - file: book/reference/older-guides
      - file: book/reference/glossary
      - file: book/reference/commands
      - file: book/reference/python-api
      - file: book/reference/platforms
      - file: book/reference/further-reading
      - file: book/reference/versions
