/* The few things that the pool needs of the system's threads. */
#ifndef MM_THREADS_H
#define MM_THREADS_H

#include <stdbool.h>

/* A character's frame keeps several whole poses on the stack, more than some systems give a thread. */
#define THREAD_STACK (1 << 20)

/* In a browser, a thread may start only once the frame has ended, so waiting for one could hang the page. */
#ifdef __EMSCRIPTEN__
#define HAS_THREADS false
#else
#define HAS_THREADS true
#endif

#ifdef _WIN32
#include <windows.h>

typedef HANDLE thread;
typedef SRWLOCK mutex;
typedef CONDITION_VARIABLE condition;
#define THREAD_FUNCTION(name, argument) static DWORD WINAPI name(void *argument)

static inline bool thread_start(thread *t, LPTHREAD_START_ROUTINE run, void *argument) {
    return (*t = CreateThread(NULL, THREAD_STACK, run, argument, 0, NULL)) != NULL;
}

static inline void thread_join(thread t) {
    WaitForSingleObject(t, INFINITE);
    CloseHandle(t);
}

static inline void mutex_init(mutex *m) {
    InitializeSRWLock(m);
}
static inline void mutex_destroy(mutex *m) {
    (void)m;
}
static inline void mutex_lock(mutex *m) {
    AcquireSRWLockExclusive(m);
}
static inline void mutex_unlock(mutex *m) {
    ReleaseSRWLockExclusive(m);
}
static inline void condition_init(condition *c) {
    InitializeConditionVariable(c);
}
static inline void condition_destroy(condition *c) {
    (void)c;
}
static inline void condition_wait(condition *c, mutex *m) {
    SleepConditionVariableSRW(c, m, INFINITE, 0);
}
static inline void condition_wake_all(condition *c) {
    WakeAllConditionVariable(c);
}

#else
#include <pthread.h>

typedef pthread_t thread;
typedef pthread_mutex_t mutex;
typedef pthread_cond_t condition;
#define THREAD_FUNCTION(name, argument) static void *name(void *argument)

static inline bool thread_start(thread *t, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK);
    bool started = pthread_create(t, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static inline void thread_join(thread t) {
    pthread_join(t, NULL);
}
static inline void mutex_init(mutex *m) {
    pthread_mutex_init(m, NULL);
}
static inline void mutex_destroy(mutex *m) {
    pthread_mutex_destroy(m);
}
static inline void mutex_lock(mutex *m) {
    pthread_mutex_lock(m);
}
static inline void mutex_unlock(mutex *m) {
    pthread_mutex_unlock(m);
}
static inline void condition_init(condition *c) {
    pthread_cond_init(c, NULL);
}
static inline void condition_destroy(condition *c) {
    pthread_cond_destroy(c);
}
static inline void condition_wait(condition *c, mutex *m) {
    pthread_cond_wait(c, m);
}
static inline void condition_wake_all(condition *c) {
    pthread_cond_broadcast(c);
}
#endif

#endif
