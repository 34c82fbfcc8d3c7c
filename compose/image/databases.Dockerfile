# PostgreSQL and Debezium, on top of Spark. stack/databases.py lays them out. Needs no network.
ARG PARENT
FROM $PARENT
ENV PATH=$PATH:/usr/lib/postgresql/15/bin PGDATA=/var/lib/postgresql/data PGUSER=postgres
COPY debian /opt/debian
COPY debezium /opt/connectors/debezium
# Unpacked and not installed, since their install scripts only set up a system service.
# The compiler of queries goes, because it needs LLVM. Spark borrows Debezium's JDBC driver.
RUN for deb in /opt/debian/*.deb; do \
      dpkg --fsys-tarfile "$deb" | tar -x -C / --keep-directory-symlink \
        --exclude=./usr/share/doc --exclude=./usr/share/locale --exclude=man \
        --exclude=bitcode --exclude='llvmjit*' || exit; \
    done \
 && ldconfig \
 && useradd --system --user-group postgres \
 && install -d -o postgres -g postgres -m 700 "$PGDATA" \
 && install -d -o postgres -g postgres /var/run/postgresql \
 && cp /opt/connectors/debezium/postgresql-*.jar "$SPARK_HOME/jars"
