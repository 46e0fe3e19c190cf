package io.firnid.migrations.online;

import io.firnid.migrations.Phase;

public class V2__Add_customer_keys extends CustomerKeys {
    @Override
    protected Phase through() {
        return Phase.CONSTRAIN;
    }
}
