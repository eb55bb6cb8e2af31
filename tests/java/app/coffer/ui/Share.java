package app.coffer.ui;

import app.coffer.testing.Sandbox;
import java.io.IOException;

/** The sandbox's folder {@code remote}, mounted at {@code share} as a disk without hard links or extended attributes. */
record Share(Sandbox sandbox) implements AutoCloseable {
    static Share mount(Sandbox sandbox) throws IOException {
        sandbox.shell("mkdir -p remote share").expect(0);
        sandbox.background("exec rclone mount remote share --vfs-cache-mode writes");
        sandbox.shell("until mountpoint -q share; do sleep 0.1; done").expect(0);
        return new Share(sandbox);
    }

    @Override
    public void close() throws IOException {
        sandbox.shell("fusermount3 -uz share").expect(0);
    }
}
