package io.firnid.spring.internal;

import static io.firnid.hibernate.HibernateSettings.ID_SOURCE;

import io.firnid.ConfigurationException;
import io.firnid.Snowflake;
import io.firnid.internal.UserText;
import java.util.Map;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.NamedBeanHolder;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;

/** Gives every entity manager factory the application's generator, and has it close before the generator does. */
record HibernatePostProcessor(ConfigurableListableBeanFactory beans) implements BeanPostProcessor {
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (bean instanceof AbstractEntityManagerFactoryBean factory) {
            handOver(factory.getJpaPropertyMap(), name);
        }
        return bean;
    }

    private void handOver(Map<String, Object> properties, String factoryName) {
        if (properties.containsKey(ID_SOURCE)) {
            return;
        }
        for (String key : properties.keySet()) {
            if (UserText.word(key).matches("(hibernate\\.)?firnid\\..*")) {
                throw new ConfigurationException("The JPA property " + key + " would have no effect, because the "
                        + "starter makes the generator. Set it as an application property, without the prefix "
                        + "spring.jpa.properties.");
            }
        }
        NamedBeanHolder<Snowflake> snowflake = beans.resolveNamedBean(Snowflake.class);
        beans.registerDependentBean(snowflake.getBeanName(), factoryName);
        properties.put(ID_SOURCE, snowflake.getBeanInstance());
    }
}
