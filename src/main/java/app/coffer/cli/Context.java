package app.coffer.cli;

import app.coffer.app.Drives;
import app.coffer.app.Jobs;
import app.coffer.app.Keys;
import app.coffer.app.VaultEntry;
import app.coffer.app.Vaults;
import app.coffer.control.RuntimeFolder;
import app.coffer.daemon.Daemon;
import app.coffer.failure.CofferException;
import app.coffer.platform.Environment;
import app.coffer.vault.NewVault;

/** What every command works with. */
record Context(
        Terminal terminal,
        Environment environment,
        Vaults vaults,
        Drives drives,
        Jobs jobs,
        Keys keys,
        NewVault newVault,
        Daemon daemon,
        RuntimeFolder runtime,
        boolean json) {
    boolean isListed(VaultEntry entry) throws CofferException {
        return vaults.all().stream().anyMatch(listed -> listed.path().equals(entry.path()));
    }
}
