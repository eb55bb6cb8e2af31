package app.coffer.engine;

import app.coffer.api.CofferException;
import app.coffer.api.Engine;
import app.coffer.api.Errno;
import app.coffer.api.Event;
import app.coffer.api.FsException;
import app.coffer.api.Request;
import app.coffer.engine.benchmark.Measurements;
import app.coffer.os.Environment;
import app.coffer.os.Log;
import app.coffer.os.process.Hardening;
import dagger.Lazy;
import javax.inject.Inject;
import javax.inject.Singleton;

/** Hardens this process, and hands each request to the part that carries it out. */
@Singleton
final class Worker implements Engine {
    private final Environment environment;
    private final Lazy<Daemon> daemon;
    private final Lazy<LockedJobs> jobs;
    private final Lazy<KeyRequests> keys;
    private final Lazy<NewVaults> vaults;
    private final Lazy<Measurements> measurements;

    @Inject
    Worker(
            Environment environment,
            Lazy<Daemon> daemon,
            Lazy<LockedJobs> jobs,
            Lazy<KeyRequests> keys,
            Lazy<NewVaults> vaults,
            Lazy<Measurements> measurements) {
        this.environment = environment;
        this.daemon = daemon;
        this.jobs = jobs;
        this.keys = keys;
        this.vaults = vaults;
        this.measurements = measurements;
    }

    @Override
    public void run(Request request, Event.Listener listener) throws CofferException {
        if (!Hardening.apply()) {
            new Log(environment.logFolder(), "worker")
                    .failure("forbidding core dumps and debuggers", new FsException(Errno.NOT_PERMITTED));
        }
        // A collection would count in a measurement's times.
        try (var _ = request instanceof Request.Measure ? null : HeapTrimmer.start()) {
            carryOut(request, listener);
        }
    }

    private void carryOut(Request request, Event.Listener listener) throws CofferException {
        switch (request) {
            case Request.Unlock unlock -> daemon.get().run(unlock.settings(), unlock.password(), listener);
            case Request.ClearAway dead -> daemon.get().clearAway(dead.vault());
            case Request.RunLocked job -> jobs.get().run(job, listener);
            case Request.OnKeys onKeys -> keys.get().run(onKeys, listener);
            case Request.Create create -> vaults.get().create(create, listener);
            case Request.Rekey rekey -> vaults.get().rekey(rekey, listener);
            case Request.CreateView view -> vaults.get().createView(view);
            case Request.AdoptView view -> vaults.get().adoptView(view);
            case Request.BackUp backup -> jobs.get().backUp(backup, listener);
            case Request.BackUpVault backup -> jobs.get().backUp(backup, listener);
            case Request.Measure measure -> measurements.get().take(measure, listener);
            case Request.ToDaemon _, Request.Raise _ -> throw new IllegalArgumentException("not for a worker");
        }
    }
}
