package com.example.library;

import jakarta.persistence.Entity;
import jakarta.persistence.Table;

@Entity
@Table(name = "authors")
class Author extends BaseEntity {
    String name;
}
