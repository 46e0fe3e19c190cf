package io.firnid.migrations.online;

import io.firnid.migrations.OnlineSnowflakeMigration;
import io.firnid.migrations.Rekey;
import java.util.List;

public abstract class CustomerKeys extends OnlineSnowflakeMigration {
    @Override
    protected List<Rekey> tables() {
        return List.of(Rekey.table("customers").createdAt("created_at"));
    }
}
