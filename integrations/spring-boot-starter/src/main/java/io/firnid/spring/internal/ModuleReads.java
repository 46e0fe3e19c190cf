package io.firnid.spring.internal;

import io.firnid.internal.VisibleModules;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * On the module path, lets the starter use whatever Spring's conditions can see. They also see the class path, where a
 * build tool leaves each library that the application does not require.
 */
final class ModuleReads implements ApplicationContextInitializer<ConfigurableApplicationContext> {
    @Override
    public void initialize(ConfigurableApplicationContext context) {
        VisibleModules.from(ModuleReads.class).forEach(ModuleReads.class.getModule()::addReads);
    }
}
