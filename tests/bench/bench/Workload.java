package bench;

import java.util.List;

/** Only {@code script} is timed. What comes before it and the check run on the same drive. */
record Workload(String id, String name, String before, String script, String check) {
    Workload(String id, String name, String script, String check) {
        this(id, name, "true", script, check);
    }

    private static final String FIO =
            "fio --name=random --filename=drive/big --size=256m --bs=4k --number_ios=20000 --invalidate=0 --fallocate=none ";
    private static final String SQLITE = """
            { echo 'create table rows(data);'
              for _ in $(seq 2000); do echo 'insert into rows values (randomblob(100));'; done
              echo 'insert into rows select randomblob(200) from generate_series(1, 200000);'
            } | sqlite3 -bail drive/rows.db""";

    /** Each finds what those before it in its group left. */
    static final List<Workload> LARGE = List.of(
            new Workload("write", "write 1 GiB, 128 KiB blocks", "dd if=../data of=drive/big bs=128k", "true"),
            new Workload("read", "read it", "dd if=drive/big of=/dev/null bs=128k", "cmp ../data drive/big"),
            new Workload("random-read", "20,000 random 4 KiB reads", FIO + "--rw=randread", "true"),
            new Workload(
                    "random-write",
                    "20,000 random 4 KiB writes",
                    FIO + "--rw=randwrite",
                    "cmp -i 256M ../data drive/big && ! cmp -s ../data drive/big && rm drive/big"),
            new Workload(
                    "write-4k",
                    "write 250 MiB, 4 KiB blocks",
                    "dd if=../data of=drive/big bs=4k count=64000",
                    "cmp -n 250M ../data drive/big && rm drive/big"),
            new Workload(
                    "sqlite",
                    "SQLite",
                    SQLITE,
                    "test \"$(sqlite3 drive/rows.db 'pragma integrity_check; select count(*) from rows')\" = $'ok\\n202000' && rm drive/rows.db"));

    /** As for an ordinary user, with no owners: Cryptomator cannot set them. */
    static final Workload UNTAR = new Workload(
            "untar", "untar", "mkdir drive/tree && tar -C drive/tree --no-same-owner -xf ../tree.tar", "true");

    static final List<Workload> SMALL = List.of(
            UNTAR,
            new Workload("checksum", "checksum", "cd drive/tree && md5sum --quiet -c \"$HOME/sums\"", "true"),
            new Workload("ls", "`ls -lR`", "ls -lR drive/tree >/dev/null", "true"),
            new Workload("du", "`du`", "du -s drive/tree", "true"),
            // Code is compiled by then, and what the kernel knew has expired.
            new Workload(
                    "du-again", "`du` again, 2 s later", "du -s drive/tree && sleep 2", "du -s drive/tree", "true"),
            new Workload(
                    "rsync",
                    "`rsync -an`",
                    "rsync -ani ../tree/ drive/tree >changes",
                    "! grep -E '^>f([+]|.s)' changes"),
            new Workload("rm", "`rm -rf`", "rm -rf drive/tree", "test ! -e drive/tree"));
}
