package app.coffer.engine;

import app.coffer.api.CofferException;
import app.coffer.api.Connection;
import app.coffer.api.Engine;
import app.coffer.api.Event;
import app.coffer.api.JsonText;
import app.coffer.api.Request;
import app.coffer.os.Environment;
import app.coffer.os.Log;
import app.coffer.os.process.Hardening;
import app.coffer.os.syscalls.Posix;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;

/** A worker that a client has started. The request comes through one pipe, and its events go through another. */
public final class WorkerMain {
    private WorkerMain() {}

    public static void run(Environment environment, Engine engine) {
        // The starter is still busy for a moment, and this would hold up its request.
        JsonText.load();
        // Before the password arrives. The worker reports a refusal.
        var _ = Hardening.apply();
        // Not System.in, whose buffer would keep a copy of the password.
        try (var starter =
                new Connection(new FileInputStream(FileDescriptor.in), new FileOutputStream(FileDescriptor.out))) {
            starter.answer((request, listener) -> {
                try {
                    if (request instanceof Request.Unlock) {
                        serveAlone(engine, request, starter);
                    } else {
                        engine.run(request, listener);
                    }
                } catch (RuntimeException | StackOverflowError e) {
                    new Log(environment.logFolder(), "worker").failure("working for a client", e);
                    throw CofferException.unexpected(e);
                }
            });
        }
    }

    /** The starter's request is done once the drive answers, and the daemon goes on without it. */
    private static void serveAlone(Engine engine, Request unlock, Connection starter) throws CofferException {
        Posix.leaveSession();
        // The JDK's logging will open every jar. The other core has time for that, since the starter now waits.
        Thread.ofPlatform().daemon().name("jars").start(() -> ClassLoader.getSystemResource("none"));
        engine.run(unlock, status -> {
            starter.tell(status);
            starter.tell(new Event.Done());
            starter.close();
        });
    }
}
