package io.firnid.contract.servers;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.utility.MountableFile;

/** etcd in Docker, on a fixed port of the host so that it keeps its address across restarts. */
final class EtcdContainer implements Server {
    static final int PORT = 2379;

    private final int port = ServerProcess.freePort();
    private final GenericContainer<?> container = new GenericContainer<>("rancher/mirrored-coreos-etcd:v3.5.16");

    EtcdContainer(List<String> command, @Nullable Identity tls) {
        for (Path file : tls == null ? List.<Path>of() : List.of(tls.certificate(), tls.key())) {
            container.withCopyFileToContainer(MountableFile.forHostPath(file), file.toString());
        }
        container.setPortBindings(List.of("127.0.0.1:" + port + ":" + PORT));
        container.setCommand(command.toArray(String[]::new));
        container.setWaitStrategy(Wait.forLogMessage(".*ready to serve client requests.*", 1));
        container.start();
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public void stop() {
        container
                .getDockerClient()
                .stopContainerCmd(container.getContainerId())
                .withTimeout(0)
                .exec();
    }

    @Override
    public void resume() {
        container
                .getDockerClient()
                .startContainerCmd(container.getContainerId())
                .exec();
    }

    @Override
    public void close() {
        container.stop();
    }
}
