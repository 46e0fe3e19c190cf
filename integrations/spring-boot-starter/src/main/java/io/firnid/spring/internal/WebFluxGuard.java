package io.firnid.spring.internal;

import io.firnid.ConfigurationException;
import io.firnid.spring.web.EncryptedKey;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.stereotype.Controller;
import org.springframework.util.ReflectionUtils;

/** WebFlux would ignore the annotations of text forms, and so take a bare number for an encrypted key. This refuses them. */
final class WebFluxGuard implements SmartInitializingSingleton {
    /** The name that WebFlux requires of its dispatcher. */
    private static final String DISPATCHER = "webHandler";

    private final ListableBeanFactory beans;

    WebFluxGuard(ListableBeanFactory beans) {
        this.beans = beans;
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (!beans.containsBean(DISPATCHER) || beans.containsBean("mvcConversionService")) {
            return;
        }
        for (String name : beans.getBeanNamesForAnnotation(Controller.class)) {
            Class<?> controller = beans.getType(name);
            if (controller != null) {
                ReflectionUtils.doWithMethods(controller, WebFluxGuard::check);
            }
        }
    }

    private static void check(Method method) {
        for (Annotation[] ofParameter : method.getParameterAnnotations()) {
            for (Annotation annotation : ofParameter) {
                Class<?> type = annotation.annotationType();
                if (type.getPackageName().equals(EncryptedKey.class.getPackageName())) {
                    throw new ConfigurationException("@" + type.getSimpleName() + " in " + method
                            + " works only in Spring MVC. In WebFlux, take a String and decode that.");
                }
            }
        }
    }
}
