package io.firnid.spring.internal;

import io.firnid.spring.PublicIdLookup;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.mapping.context.PersistentEntities;
import org.springframework.data.rest.core.mapping.ResourceMappings;
import org.springframework.format.FormatterRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.handler.MappedInterceptor;

/** Names entities by their public IDs in whichever of Spring MVC and Spring Data REST the application has. */
@Configuration(proxyBeanMethods = false)
public final class WebEntitiesConfiguration {
    @Bean
    EntityFinders firnidEntityFinders(ConfigurableListableBeanFactory beans) {
        return new EntityFinders(beans);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.server.ResponseStatusException")
    static final class WithWeb {
        @Bean
        PublicIdLookup firnidPublicIdLookup(EntityFinders finders) {
            return new RepositoryLookup(finders);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.web.servlet.DispatcherServlet")
    static final class WithMvc {
        @Bean
        WebMvcConfigurer firnidEntityConverter(EntityFinders finders) {
            return new WebMvcConfigurer() {
                @Override
                public void addFormatters(FormatterRegistry registry) {
                    registry.addConverter(new EntityConverter(finders));
                }
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.data.rest.core.support.EntityLookup")
    static final class WithDataRest {
        private WithDataRest() {}

        /** A lookup is not told which entity is wanted, so each entity needs a bean of its own. */
        @Bean
        static BeanFactoryPostProcessor firnidRestLookups() {
            return beans -> {
                EntityFinders finders = new EntityFinders(beans);
                for (EntityFinder finder : finders.all()) {
                    beans.registerSingleton(
                            "firnidRestLookup#" + finder.type().getName(), new RestLookup(finders, finder));
                }
            };
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.data.rest.webmvc.RepositoryRestHandlerMapping")
    static final class WithDataRestControllers {
        /** Spring Data REST has a handler mapping of its own, which takes interceptors only from such beans. */
        @Bean
        MappedInterceptor firnidRestElements(
                EntityFinders finders,
                ObjectProvider<ResourceMappings> resources,
                ObjectProvider<PersistentEntities> entities) {
            return new MappedInterceptor(null, new RestElements(finders, resources, entities));
        }
    }
}
