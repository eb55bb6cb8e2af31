package app.coffer.engine;

import app.coffer.api.FsException;
import app.coffer.api.Message;
import app.coffer.fs.MeteredTree;
import app.coffer.os.Environment;
import app.coffer.os.Log;
import app.coffer.os.desktop.Notifications;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import javax.inject.Inject;

/** Keeps a daemon's vault compared with its records, and tells the desktop of a file that is open on two devices. */
@VaultScope
final class RecordsWatcher {
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final Duration TICK = Duration.ofSeconds(1);

    private final OpenedVault vault;
    private final MeteredTree tree;
    private final Environment environment;
    private final Log log;
    private volatile boolean stopped;

    private interface Tick {
        void run() throws FsException;
    }

    @Inject
    RecordsWatcher(OpenedVault vault, MeteredTree tree, Environment environment, Log log) {
        this.vault = vault;
        this.tree = tree;
        this.environment = environment;
        this.log = log;
    }

    void start() {
        var records = vault.stored().records();
        records.watch(this::warn);
        // Apart, since a comparison of a large vault takes minutes.
        repeat("opens", records::lookAtOpenFiles);
        repeat("comparison", () -> records.compareIfDue(tree.idleTime().compareTo(TICK) < 0, this::giveWay));
    }

    private void giveWay() {
        if (tree.idleTime().compareTo(PAUSE) < 0) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    private void repeat(String name, Tick tick) {
        Thread.ofPlatform().daemon().name(name).start(() -> {
            for (LockSupport.parkNanos(TICK.toNanos()); !stopped; LockSupport.parkNanos(TICK.toNanos())) {
                try {
                    tick.run();
                } catch (FsException _) {
                    // Whoever uses the disk hears what is wrong with it.
                }
            }
        });
    }

    private void warn(String device) {
        var title = Message.of("elsewhere.title", device);
        var text = Message.of("elsewhere.text", vault.settings().name(), device);
        Thread.ofPlatform().daemon().name("notification").start(() -> {
            try {
                Notifications.show(environment, title, text);
            } catch (IOException e) {
                log.failure("showing a notification", e);
            }
        });
    }

    void stop() {
        stopped = true;
    }
}
