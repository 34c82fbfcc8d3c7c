# The programs of a Kubernetes node. stack/kubernetes/programs.py lays them out. Needs no network.
ARG PARENT
FROM $PARENT
COPY kubernetes /opt/kubernetes
# Unpacked and not installed, since their install scripts only set up system services.
RUN for deb in /opt/kubernetes/debian/*.deb; do \
      dpkg --fsys-tarfile "$deb" | tar -x -C / --keep-directory-symlink --exclude=./usr/share || exit; \
    done \
 && ldconfig
