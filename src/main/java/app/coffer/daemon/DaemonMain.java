package app.coffer.daemon;

import app.coffer.control.BackupRequest;
import app.coffer.control.Connection;
import app.coffer.control.Message;
import app.coffer.control.RuntimeFolder;
import app.coffer.control.UnlockRequest;
import app.coffer.crypto.Password;
import app.coffer.failure.CofferException;
import app.coffer.failure.Reason;
import app.coffer.json.JsonObject;
import app.coffer.platform.Environment;
import app.coffer.platform.KernelRandom;
import app.coffer.platform.Posix;
import dagger.Component;
import dagger.Provides;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.time.Clock;
import java.time.ZoneId;

/** A daemon that a client has started. The request and the password come through one pipe, the answer through another. */
public final class DaemonMain {
    @Component(modules = Wiring.class)
    interface Parts {
        Daemon daemon();
    }

    @dagger.Module
    static final class Wiring {
        private Wiring() {}

        @Provides
        static Daemon daemon() {
            var environment = Environment.current();
            return new Daemon(
                    environment,
                    RuntimeFolder.of(environment),
                    KernelRandom.ifAvailable(),
                    Clock.system(ZoneId.systemDefault()));
        }
    }

    private DaemonMain() {}

    /** Returns the exit code. */
    public static int run() {
        // Not System.in, whose buffer would keep a copy of the password.
        try (var starter =
                new Connection(new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out))) {
            try {
                serve(starter);
                return 0;
            } catch (CofferException e) {
                starter.send(Message.failed(e));
                return e.reason().exitCode();
            }
        } catch (IOException _) {
            return Reason.FAILED.exitCode();
        }
    }

    private static void serve(Connection starter) throws IOException, CofferException {
        var daemon = DaggerDaemonMain_Parts.create().daemon();
        Posix.leaveSession();
        var message = starter.receive();
        if (message.type() == Message.Type.BACKUP) {
            daemon.backUp(
                    BackupRequest.fromJson(message.fields()),
                    Password.unpack(message.bytes().array(), false),
                    event -> Session.send(starter, event));
            starter.send(Message.done(new JsonObject()));
            return;
        }
        daemon.run(
                UnlockRequest.fromJson(message.fields()),
                Password.unpack(message.bytes().array(), message.fields().flag("secondFactor")),
                status -> {
                    starter.send(Message.done(status.toJson()));
                    starter.close();
                });
    }
}
